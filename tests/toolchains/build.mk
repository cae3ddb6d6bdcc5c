# Tests with toolchains from conda-forge. See docs/toolchains.md.
.PHONY: test-toolchains test-new-compilers

test-toolchains: test-new-compilers test-libcs

# An environment with the packages in CONDA_NAME. It holds its own path, so it cannot be made
# elsewhere and moved here; and half of one must not pass for the whole.
$(BUILD)/toolchains/%:
	$(if $(CONDA_$*),,$(error CONDA_$* lists no packages for $@))
	$(if $(shell command -v micromamba),,$(error micromamba is not on PATH: see docs/toolchains.md))
	@echo 'Installing from conda-forge: $(CONDA_$*)'
	trap 'rm -rf $@' EXIT && trap 'exit 1' HUP INT TERM && \
		micromamba create --quiet --yes --prefix $(abspath $@) --override-channels \
			--channel conda-forge $(CONDA_$*:%='%') && trap - EXIT

CONDA_gcc := gcc>=16 gxx binutils zlib
CONDA_clang := clang>=23 clangxx lld zlib
CONDA_binutils := binutils
NEW_COMPILERS := gcc clang
NEW_TOOLCHAINS := $(NEW_COMPILERS:%=$(BUILD)/toolchains/%)
new_prefix = $(abspath $(BUILD))/toolchains/$(1)
# The suite calls its compilers and binutils by their plain names.
NEW_PATH = $(call new_prefix,gcc)/bin:$(call new_prefix,clang)/bin:$(PATH)
RUN_NEW = NEW_GCC=$(call new_prefix,gcc)/bin/gcc NEW_CLANG=$(call new_prefix,clang)/bin/clang tests/run
# Both compilers compile the programs of each run. The runs differ in which built the project.
TOPICS_gcc := compiled new_compilers handwritten addresses callgraph budget report_annotate
TOPICS_clang := compiled new_compilers
# These use gold or LLVM's linker plugin, which work only with the system's compilers.
TOPICS_binutils := links relaxation wrapper_check

# These compilers look in a system root of their own, which lacks the tools' libraries. binutils'
# headers and libopcodes still come from the environment.
MULTIARCH = $(shell $(GCC) -print-multiarch)
new_flags = CC='$(call new_prefix,$(1))/bin/$(1) --sysroot=/ -B/usr/lib/$(MULTIARCH) \
		-idirafter /usr/include/$(MULTIARCH)' \
	CPPFLAGS='-isystem $(call new_prefix,$(1))/include' \
	LDFLAGS='-B$(call new_prefix,$(1))/lib -L$(call new_prefix,$(1))/lib -Wl,-rpath-link=/usr/lib/$(MULTIARCH)' \
	OPCODES_LIB=-lopcodes RUNTIME_CPUS=$(OWN_CPU) WERROR=-Werror

.PHONY: $(NEW_COMPILERS:%=built-by-new-%) $(NEW_COMPILERS:%=test-new-%) test-new-binutils
test-new-compilers: $(NEW_COMPILERS:%=test-new-%) test-new-binutils

$(NEW_COMPILERS:%=built-by-new-%): built-by-new-%: | $(NEW_TOOLCHAINS)
	@$(call new_prefix,$*)/bin/$* --version | sed -n '1s/^/Building with /p'
	PATH='$(NEW_PATH)' $(MAKE) --no-print-directory all BUILD=$(BUILD)/new-$* $(call new_flags,$*)

$(NEW_COMPILERS:%=test-new-%): test-new-%: built-by-new-%
	BUILD='$(abspath $(BUILD))/new-$*' PATH='$(NEW_PATH)' $(RUN_NEW) $(or $(TESTS),$(TOPICS_$*))

# This ld would look for the libraries that libraries need in a system root of its own.
test-new-binutils: built-by-new-gcc | $(BUILD)/toolchains/binutils
	BUILD='$(abspath $(BUILD))/new-gcc' PATH='$(call new_prefix,binutils)/bin:$(PATH)' \
		LD_LIBRARY_PATH=/usr/lib/$(MULTIARCH) $(RUN_NEW) $(or $(TESTS),$(TOPICS_binutils))
