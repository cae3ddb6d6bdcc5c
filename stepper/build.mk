all: $(BUILD)/bin/icc-step
$(BUILD)/bin/icc-step: $(call objects,$(wildcard stepper/*.c stepper/*/*.c)) \
		$(BUILD)/obj/report.a $(SUPPORT)
	$(LINK_TOOL) $(REPORT_LIBS)

# An archive, so that the linker takes only what reads profiles and shows names.
$(BUILD)/obj/report.a: $(REPORT)
	rm -f $@ && $(AR) rcs $@ $^
