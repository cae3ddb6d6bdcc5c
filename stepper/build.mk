STEPPER_HOST := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
STEPPER_SOURCES := $(wildcard stepper/*.c stepper/qemu/*.c stepper/$(STEPPER_HOST)/*.c)

all: $(BUILD)/bin/icc-step
$(BUILD)/bin/icc-step: $(call objects,$(STEPPER_SOURCES)) $(BUILD)/obj/report.a $(SUPPORT)
	$(LINK_TOOL) $(REPORT_LIBS)

# An archive, so that the linker takes only what reads profiles and shows names.
$(BUILD)/obj/report.a: $(REPORT)
	rm -f $@ && $(AR) rcs $@ $^

tidy/stepper/aarch64/%: TIDY_FLAGS += --target=aarch64-linux-gnu
