# The runtime is linked into other people's programs, so it takes none of the tools' flags. It
# keeps off the vector registers, and reaches libc through the GOT, with no lazy binding.
RUNTIME_CFLAGS = $(LANGUAGE) $(WARNINGS) $(WERROR) $(RUNTIME_LEVEL) -fPIC -fno-plt -ffreestanding \
	-mgeneral-regs-only -fno-stack-protector -fcf-protection=none -U_FORTIFY_SOURCE \
	-fasynchronous-unwind-tables
RUNTIME_LEVEL = -Os
GCC ?= gcc
OBJCOPY ?= objcopy
NM ?= nm

RUNTIME_LIB := $(BUILD)/lib/icc-wrap
runtime_objects = $(patsubst %,$(BUILD)/obj/runtime/%.o,$(1))

runtime_sources = $(basename $(patsubst runtime/%,%,$(shell find $(addprefix runtime/,$(1)) -name '*.[cS]')))

# Every module holds RUNTIME_MODULE, and a process has one RUNTIME_CORE.
RUNTIME_HOOKS := modes/hooks/x86_64/hooks
RUNTIME_MODULE := module/image module/image_modes module/x86_64/module $(RUNTIME_HOOKS)
RUNTIME_CORE := rows plan locate solve $(sort $(filter-out $(RUNTIME_HOOKS) control/services, \
	$(call runtime_sources,system core files code threads counting results modes control)))
RUNTIME_WITH_LIBC := $(RUNTIME_CORE) control/services module/x86_64/core_note \
	hosts/glibc/libc_hooks hosts/glibc/launch
RUNTIME_DYNAMIC := $(RUNTIME_WITH_LIBC) \
	$(sort $(filter-out %/preinit,$(call runtime_sources,hosts/glibc/dynamic)))
RUNTIME_FIRST := $(patsubst %,$(RUNTIME_LIB)/first-%.o,dynamic static bare shared)
RUNTIME_FILES := $(RUNTIME_FIRST) \
	$(addprefix $(RUNTIME_LIB)/,last.o static.args static-hooks.a counters.ld)
GUEST := $(BUILD)/obj/runtime/guest.so

# Every program carries the runtime, but only these parts run in loops.
$(call runtime_objects,rows plan locate solve code/tally counting/weights threads/copies \
	system/strings results/records modes/hooks/server modes/modes): RUNTIME_LEVEL = -O2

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

$(BUILD)/obj/runtime/library-hooks.o: runtime/$(RUNTIME_HOOKS).S
	@mkdir -p $(@D)
	$(CC) -I. -DIN_LIBRARY -MMD -MP -c $< -o $@

$(BUILD)/obj/runtime/bare-module.o: runtime/module/x86_64/module.S
	@mkdir -p $(@D)
	$(CC) -I. -DWITHOUT_LIBC -MMD -MP -c $< -o $@

$(BUILD)/obj/runtime/guest_file.o: runtime/hosts/glibc/library/guest_file.S $(GUEST)
	$(CC) -I. -DGUEST_FILE='"$(GUEST)"' -c $< -o $@

# The file says why. Only gcc has these options.
$(BUILD)/obj/runtime/modes/hooks/server.o: runtime/modes/hooks/server.c
	@mkdir -p $(@D)
	$(GCC) $(RUNTIME_CFLAGS) -ffixed-r15 -fno-toplevel-reorder -fno-reorder-functions \
		-fno-reorder-blocks-and-partition -mstringop-strategy=unrolled_loop -MMD -MP -c $< -o $@

$(RUNTIME_LIB)/first-dynamic.o: $(call runtime_objects,$(RUNTIME_MODULE) $(RUNTIME_DYNAMIC) \
	hosts/executable hosts/glibc/dynamic/preinit)
$(RUNTIME_LIB)/first-static.o: $(call runtime_objects,$(RUNTIME_MODULE) $(RUNTIME_WITH_LIBC) \
	hosts/executable hosts/glibc/static)
$(RUNTIME_LIB)/first-bare.o: $(call runtime_objects,$(RUNTIME_MODULE:%/module=bare-module) \
	$(RUNTIME_CORE) hosts/bare)
$(RUNTIME_LIB)/first-shared.o: $(call runtime_objects,$(RUNTIME_MODULE:%/hooks=library-hooks) \
	$(addprefix system/,kernel strings arena x86_64/distance) guest_file \
	$(addprefix hosts/glibc/,dynamic/symbols library/library library/load_guest))

$(RUNTIME_FIRST): runtime/module/seal.sh runtime/module/first.ld
	@mkdir -p $(@D)
	$(LD) -r -T runtime/module/first.ld -o $@ $(filter %.o,$^)
	NM='$(NM)' OBJCOPY='$(OBJCOPY)' sh runtime/module/seal.sh $@

$(RUNTIME_LIB)/last.o: $(call runtime_objects,module/x86_64/last)
	@mkdir -p $(@D)
	cp $< $@

$(RUNTIME_LIB)/counters.ld: runtime/module/counters.ld
	@mkdir -p $(@D)
	cp $< $@

# Without the header, the unwinder sees only the frames of objects linked after crtbeginT.o.
# lld takes nothing from an archive for a __real_ name alone.
$(RUNTIME_LIB)/static.args: $(RUNTIME_LIB)/first-static.o
	{ echo --eh-frame-hdr; $(NM) $< | sed -n 's/.* W __wrap_/--wrap=/p; s/.* U __real_/--undefined=/p'; } > $@

$(RUNTIME_LIB)/static-hooks.a: $(RUNTIME_LIB)/first-static.o runtime/hosts/glibc/x86_64/public.S
	rm -f $@
	for name in $$($(NM) $< | sed -n 's/.* __icc_hook_//p'); do \
		member=$(BUILD)/obj/runtime/icc-$$name.o; \
		$(CC) -I. -DNAME=$$name -c runtime/hosts/glibc/x86_64/public.S -o $$member && \
			$(AR) rcsD $@ $$member || exit; \
	done

$(GUEST): runtime/hosts/glibc/library/guest.map \
		$(call runtime_objects,$(RUNTIME_DYNAMIC) hosts/glibc/library/guest)
	$(LD) -shared -s -z defs -z norelro -z noseparate-code -z nopack-relative-relocs \
		-z max-page-size=4096 --version-script=$< -e start_guest -o $@ $(filter %.o,$^)
