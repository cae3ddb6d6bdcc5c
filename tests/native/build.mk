# Builds the whole project as an Arm machine would, with a cross compiler, and runs it under QEMU.
.PHONY: test-native-aarch64

NATIVE := $(abspath $(BUILD))/native
NATIVE_LIBRARIES := $(NATIVE)/libraries/usr/lib/aarch64-linux-gnu
ARM_PACKAGES := libbsd-dev libbsd0 libmd-dev libmd0 libzydis-dev libzydis4.0 libzycore-dev libzycore1.4 \
	libelf-dev libelf1 libdw-dev libdw1 libiberty-dev libjansson-dev libjansson4 liblzma-dev liblzma5 \
	binutils-dev libbinutils zlib1g libbz2-1.0 libzstd1
# apt with a state of its own, so that the system gains no architecture.
ARM_APT := apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 \
	-o Dir::State=$(NATIVE)/apt -o Dir::State::status=/dev/null -o APT::Sandbox::User=$(shell id -un) \
	-o Dir::Cache=$(NATIVE)/apt

$(NATIVE)/libraries:
	mkdir -p $(NATIVE)/apt/lists/partial
	cd $(NATIVE)/apt && $(ARM_APT) update && $(ARM_APT) download $(ARM_PACKAGES)
	for package in $(NATIVE)/apt/*.deb; do dpkg-deb -x $$package $@.new || exit; done
	cp -Pf $@.new/lib/aarch64-linux-gnu/* $@.new/usr/lib/aarch64-linux-gnu/
	cd $@.new/usr/lib/aarch64-linux-gnu && for link in $$(find . -lname '/*'); do \
		ln -sf "$$(basename "$$(readlink $$link)")" $$link; done
	sed -i 's|/usr/lib/aarch64-linux-gnu/||' $@.new/usr/lib/aarch64-linux-gnu/libbsd.so
	mv $@.new $@

test-native-aarch64: all $(NATIVE)/libraries
	$(MAKE) -s all BUILD=$(NATIVE) RUNTIME_CPUS=aarch64 OPCODES_LIB=-lopcodes \
		$(foreach tool,CC=gcc GCC=gcc LD=ld AR=ar NM=nm OBJCOPY=objcopy,$(subst =,=aarch64-linux-gnu-,$(tool))) \
		CPPFLAGS='-isystem $(NATIVE)/libraries/usr/include' \
		LDFLAGS='-B$(NATIVE_LIBRARIES) -Wl,-rpath-link=$(NATIVE_LIBRARIES)'
	@BUILD='$(abspath $(BUILD))' bats tests/native/aarch64.bats
