REPORT_LIBS := -ljansson -liberty -lbsd -lZydis -lelf -lopcodes

all: $(BUILD)/bin/icc-report
$(BUILD)/bin/icc-report: $(call objects,$(wildcard report/*.c report/*/*.c) format/solve.c) \
		$(SUPPORT)
	$(LINK_TOOL) $(REPORT_LIBS)

# icc-step reads profiles through this archive.
$(BUILD)/obj/report.a: $(call objects,format/solve.c)

# The assembler reads these, so the compiler's list of dependencies lacks them.
$(call objects,report/views/html.c): $(wildcard $(addprefix report/html/*.,html css js))
