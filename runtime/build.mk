# There is a runtime for this machine's CPU, and for each other whose cross compiler is installed.
OWN_CPU := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
RUNTIME_CPUS ?= $(sort $(OWN_CPU) \
	$(foreach cpu,x86_64 aarch64,$(if $(shell command -v $(cpu)-linux-gnu-gcc),$(cpu))))
GCC ?= gcc
OBJCOPY ?= objcopy
NM ?= nm

# The runtime is linked into other people's programs, so it takes none of the tools' flags. It
# keeps off the vector registers, and reaches libc through the GOT, with no lazy binding.
RUNTIME_CFLAGS = $(LANGUAGE) $(WARNINGS) $(WERROR) $(RUNTIME_LEVEL) -fPIC -fno-plt -ffreestanding \
	-mgeneral-regs-only -fno-stack-protector -U_FORTIFY_SOURCE -fasynchronous-unwind-tables
RUNTIME_LEVEL = -Os
RUNTIME_CFLAGS_x86_64 := -fcf-protection=none
RUNTIME_CFLAGS_aarch64 := -mbranch-protection=standard -mno-outline-atomics
LARGEST_PAGE_x86_64 := 4096
LARGEST_PAGE_aarch64 := 65536

# modes/hooks/server.c says why. Only gcc has these options.
SERVER_CFLAGS := -fno-toplevel-reorder -fno-reorder-functions -fno-reorder-blocks-and-partition
SERVER_CFLAGS_x86_64 := -ffixed-r15 -mstringop-strategy=unrolled_loop
SERVER_CFLAGS_aarch64 := -ffixed-x28

.PHONY: runtime
all runtime: $(BUILD)/lib/icc-wrap/counters.ld

$(BUILD)/lib/icc-wrap/counters.ld: runtime/module/counters.ld
	@mkdir -p $(@D)
	cp $< $@

include runtime/hosts/libc/static.mk
$(foreach CPU,$(RUNTIME_CPUS),$(eval include runtime/cpu.mk))
