REWRITER_SOURCES := $(wildcard asmrewrite/*.c asmrewrite/*/*.c asmrewrite/*/*/*.c)
REWRITER := $(call objects,$(filter-out asmrewrite/main.c,$(REWRITER_SOURCES)) \
	$(wildcard report/profile/*.c report/profile/*/*.c format/*.c))
REWRITER_LIBS := -lZydis -ldw -lelf -liberty -lbsd -llzma

all: $(BUILD)/bin/icc-asm
$(BUILD)/bin/icc-asm: $(call objects,asmrewrite/main.c) $(REWRITER) $(SUPPORT)
	$(LINK_TOOL) $(REWRITER_LIBS)

OPCODES_LIBRARY = $(shell objdump -p "$$($(CC) $(LDFLAGS) -print-file-name=$(OPCODES_LIB:-l%=lib%.so))" | \
	sed -n 's/^ *SONAME *//p')
$(call objects,asmrewrite/aarch64/reading.c) tidy/asmrewrite/aarch64/reading.c: \
	LANGUAGE += -DOPCODES_LIBRARY='"$(OPCODES_LIBRARY)"'
