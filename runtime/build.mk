# The runtime is linked into other people's programs, so it takes none of the tools' flags. It
# keeps off the vector registers, and reaches libc through the GOT, with no lazy binding.
RUNTIME_CFLAGS = $(LANGUAGE) $(WARNINGS) $(WERROR) -O2 -fPIC -fno-plt -ffreestanding \
	-mgeneral-regs-only -fno-stack-protector -fcf-protection=none -U_FORTIFY_SOURCE \
	-fasynchronous-unwind-tables
GCC ?= gcc
OBJCOPY ?= objcopy
NM ?= nm

RUNTIME_LIB := $(BUILD)/lib/icc-wrap
runtime_objects = $(patsubst %,$(BUILD)/obj/runtime/%.o,$(1))

RUNTIME_MODULE := image x86_64/module x86_64/meter
RUNTIME_CORE := $(filter-out image,$(basename $(notdir $(wildcard runtime/*.c)))) \
	solve x86_64/core x86_64/context x86_64/distance x86_64/hook_context
RUNTIME_EXECUTABLE := $(RUNTIME_MODULE) $(RUNTIME_CORE) hosts/executable hosts/libc hosts/hooks
RUNTIME_SERVICES := hosts/services x86_64/note
RUNTIME_FIRST := $(patsubst %,$(RUNTIME_LIB)/first-%.o,dynamic static bare shared)
RUNTIME_FILES := $(RUNTIME_FIRST) \
	$(addprefix $(RUNTIME_LIB)/,last.o dynamic.args static.args counters.ld libicc-runtime.so)

.PHONY: runtime
all runtime: $(RUNTIME_FILES)

$(BUILD)/obj/runtime/%.o: runtime/%.c
	@mkdir -p $(@D)
	$(CC) $(RUNTIME_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/runtime/%.o: format/%.c
	@mkdir -p $(@D)
	$(CC) $(RUNTIME_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/runtime/%.o: runtime/%.S
	@mkdir -p $(@D)
	$(CC) -I. -MMD -MP -c $< -o $@

$(BUILD)/obj/runtime/x86_64/library-meter.o: runtime/x86_64/meter.S
	@mkdir -p $(@D)
	$(CC) -I. -DIN_LIBRARY -MMD -MP -c $< -o $@

# The file says why. Only gcc has these options.
$(BUILD)/obj/runtime/hook_server.o: runtime/hook_server.c
	@mkdir -p $(@D)
	$(GCC) $(RUNTIME_CFLAGS) -ffixed-r15 -fno-toplevel-reorder -fno-reorder-functions \
		-fno-reorder-blocks-and-partition -mstringop-strategy=unrolled_loop -MMD -MP -c $< -o $@

$(RUNTIME_LIB)/first-dynamic.o: $(call runtime_objects,$(RUNTIME_EXECUTABLE) $(RUNTIME_SERVICES) \
	hosts/dynamic hosts/dynamic_endings hosts/dynamic_signals)
$(RUNTIME_LIB)/first-static.o: $(call runtime_objects,$(RUNTIME_EXECUTABLE) hosts/static)
$(RUNTIME_LIB)/first-bare.o: $(call runtime_objects,$(RUNTIME_MODULE) $(RUNTIME_CORE) hosts/bare)
$(RUNTIME_LIB)/first-shared.o: $(call runtime_objects,image x86_64/module x86_64/library-meter \
	system x86_64/distance hosts/library)

$(RUNTIME_FIRST): runtime/seal.sh runtime/first.ld
	@mkdir -p $(@D)
	$(LD) -r -T runtime/first.ld -o $@ $(filter %.o,$^)
	NM='$(NM)' OBJCOPY='$(OBJCOPY)' sh runtime/seal.sh $@

$(RUNTIME_LIB)/last.o: $(call runtime_objects,x86_64/last)
	@mkdir -p $(@D)
	cp $< $@

$(RUNTIME_LIB)/counters.ld: runtime/counters.ld
	@mkdir -p $(@D)
	cp $< $@

$(RUNTIME_LIB)/dynamic.args: $(RUNTIME_LIB)/first-dynamic.o
	$(NM) $< | sed -n 's/.* W /--export-dynamic-symbol=/p' > $@

# Without the header, the unwinder sees only the frames of objects linked after crtbeginT.o.
$(RUNTIME_LIB)/static.args: $(RUNTIME_LIB)/first-static.o
	{ echo --eh-frame-hdr; $(NM) $< | sed -n 's/.* T __wrap_/--wrap=/p'; } > $@

$(RUNTIME_LIB)/libicc-runtime.so: runtime/hosts/plain.map \
		$(call runtime_objects,$(RUNTIME_CORE) $(RUNTIME_SERVICES) hosts/libc hosts/plain)
	@mkdir -p $(@D)
	$(CC) -shared -Wl,-z,nodelete,-z,now,-z,defs,-soname,$(@F),--version-script=$< -o $@ \
		$(filter %.o,$^)
