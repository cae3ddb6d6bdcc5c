# Tests with other C libraries. See docs/toolchains.md.
.PHONY: test-libcs test-musl test-counted-musl

CONDA_glibc-2.28 := gcc_impl_linux-64 sysroot_linux-64=2.28
CONDA_glibc-2.39 := sysroot_linux-64=2.39
GLIBCS := glibc-2.28 glibc-2.39
TOOLCHAINS := $(abspath $(BUILD))/toolchains
MUSL := $(TOOLCHAINS)/musl
RUN_LIBC_TESTS = BUILD='$(abspath $(BUILD))' tests/run

test-libcs: $(GLIBCS:%=test-%) test-musl test-counted-musl

.PHONY: $(GLIBCS:%=test-%)
$(GLIBCS:%=test-%): test-%: all | $(BUILD)/toolchains/% $(BUILD)/toolchains/glibc-2.28
	@ln -sf $(abspath tests/libcs/sysroot_cc.sh) $(TOOLCHAINS)/$*-gcc
	@LIBC_CC=$(TOOLCHAINS)/$*-gcc $(RUN_LIBC_TESTS) libcs/libcs

test-musl: all
	@LIBC_CC=musl-gcc $(RUN_LIBC_TESTS) libcs/libcs

test-counted-musl: $(MUSL)/plain $(MUSL)/counted
	@MUSL=$(MUSL) $(RUN_LIBC_TESTS) libcs/counted_musl

# apt with a state of its own, so that the system needs no deb-src lines.
SOURCE_APT := apt-get -qq -o Dir::Etc::SourceList=$(MUSL)/apt/sources.list -o Dir::Etc::SourceParts=/dev/null \
	-o Dir::State=$(MUSL)/apt -o Dir::Cache=$(MUSL)/apt -o APT::Sandbox::User=$(shell id -un)

$(MUSL)/source:
	mkdir -p $(MUSL)/apt/lists/partial $@.new
	apt-get indextargets --format 'deb-src $$(REPO_URI) $$(RELEASE) main' 'Identifier: Packages' 'Label: Debian' | \
		sort -u > $(MUSL)/apt/sources.list
	cd $(MUSL)/apt && $(SOURCE_APT) update && $(SOURCE_APT) source --download-only musl
	tar -xf $(MUSL)/apt/musl_*.orig.tar.gz -C $@.new --strip-components=1
	mv $@.new $@

MUSL_CC_plain := gcc
MUSL_CC_counted := $(abspath $(BUILD))/bin/icc-gcc

$(MUSL)/counted: $(BUILD)/bin/icc-wrap | all
$(MUSL)/plain $(MUSL)/counted: $(MUSL)/%: | $(MUSL)/source
	rm -rf $@ $@.build && mkdir -p $@.build
	cd $@.build && ../source/configure CC='$(MUSL_CC_$*)' --prefix=$@ --disable-shared > configure.log
	MAKEFLAGS= make -s -j$(shell nproc) -C $@.build install
