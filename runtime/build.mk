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
RUNTIME_WITH_LIBC := $(RUNTIME_CORE) hosts/hooks hosts/services x86_64/note
RUNTIME_DYNAMIC := $(RUNTIME_WITH_LIBC) $(addprefix hosts/,symbols redirect dynamic \
	dynamic_endings dynamic_processes dynamic_signals dynamic_threads)
RUNTIME_FIRST := $(patsubst %,$(RUNTIME_LIB)/first-%.o,dynamic static bare shared)
RUNTIME_FILES := $(RUNTIME_FIRST) \
	$(addprefix $(RUNTIME_LIB)/,last.o static.args static-hooks.a counters.ld)
GUEST := $(BUILD)/obj/runtime/guest.so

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

$(BUILD)/obj/runtime/x86_64/bare-module.o: runtime/x86_64/module.S
	@mkdir -p $(@D)
	$(CC) -I. -DWITHOUT_LIBC -MMD -MP -c $< -o $@

$(BUILD)/obj/runtime/hosts/guest_file.o: runtime/hosts/guest_file.S $(GUEST)
	$(CC) -I. -DGUEST_FILE='"$(GUEST)"' -c $< -o $@

# The file says why. Only gcc has these options.
$(BUILD)/obj/runtime/hook_server.o: runtime/hook_server.c
	@mkdir -p $(@D)
	$(GCC) $(RUNTIME_CFLAGS) -ffixed-r15 -fno-toplevel-reorder -fno-reorder-functions \
		-fno-reorder-blocks-and-partition -mstringop-strategy=unrolled_loop -MMD -MP -c $< -o $@

$(RUNTIME_LIB)/first-dynamic.o: $(call runtime_objects,$(RUNTIME_MODULE) $(RUNTIME_DYNAMIC) \
	hosts/executable hosts/dynamic_executable)
$(RUNTIME_LIB)/first-static.o: $(call runtime_objects,$(RUNTIME_MODULE) $(RUNTIME_WITH_LIBC) \
	hosts/executable hosts/static)
$(RUNTIME_LIB)/first-bare.o: $(call runtime_objects,image x86_64/bare-module x86_64/meter \
	$(RUNTIME_CORE) hosts/bare)
$(RUNTIME_LIB)/first-shared.o: $(call runtime_objects,image x86_64/module x86_64/library-meter \
	system x86_64/distance $(addprefix hosts/,library symbols load_guest guest_file))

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

# Without the header, the unwinder sees only the frames of objects linked after crtbeginT.o.
$(RUNTIME_LIB)/static.args: $(RUNTIME_LIB)/first-static.o
	{ echo --eh-frame-hdr; $(NM) $< | sed -n 's/.* W __wrap_/--wrap=/p'; } > $@

$(RUNTIME_LIB)/static-hooks.a: $(RUNTIME_LIB)/first-static.o runtime/x86_64/public.S
	rm -f $@
	for name in $$($(NM) $< | sed -n 's/.* __icc_hook_//p'); do \
		member=$(BUILD)/obj/runtime/icc-$$name.o; \
		$(CC) -I. -DNAME=$$name -c runtime/x86_64/public.S -o $$member && \
			$(AR) rcsD $@ $$member || exit; \
	done

$(GUEST): runtime/hosts/guest.map $(call runtime_objects,$(RUNTIME_DYNAMIC) hosts/guest)
	$(LD) -shared -s -z defs -z norelro -z noseparate-code -z nopack-relative-relocs \
		-z max-page-size=4096 --version-script=$< -e start_guest -o $@ $(filter %.o,$^)
