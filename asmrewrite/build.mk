REWRITER_SOURCES := $(wildcard asmrewrite/*.c asmrewrite/*/*.c asmrewrite/*/*/*.c)
REWRITER := $(call objects,$(filter-out asmrewrite/main.c,$(REWRITER_SOURCES)) \
	$(wildcard report/profile/*.c report/profile/*/*.c format/*.c))
REWRITER_LIBS = $(if $(OPCODES_LIBRARY),,$(OPCODES_LIBS)) -lZydis -ldw -lelf -liberty -lbsd -llzma

all: $(BUILD)/bin/icc-asm
$(BUILD)/bin/icc-asm: $(call objects,asmrewrite/main.c) $(REWRITER) $(SUPPORT)
	$(LINK_TOOL) $(REWRITER_LIBS)

$(call objects,asmrewrite/aarch64/reading.c) tidy/asmrewrite/aarch64/reading.c: \
	LANGUAGE += $(OPCODES_LIBRARY:%=-DOPCODES_LIBRARY='"%"')
