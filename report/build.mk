# Debian's plain libopcodes knows only the machine's own CPU.
OPCODES_LIB ?= -lopcodes$(if $(filter /%,$(shell \
	$(CC) $(LDFLAGS) -print-file-name=libopcodes-multiarch.so)),-multiarch)
REPORT_LIBS = -ljansson -liberty -lbsd -lZydis -lelf $(OPCODES_LIB) -llzma
# All but main.c. icc-step and the fuzzer use them too.
REPORT := $(call objects,$(wildcard report/*/*.c report/*/*/*.c format/*.c))

all: $(BUILD)/bin/icc-report
$(BUILD)/bin/icc-report: $(call objects,report/main.c) $(REPORT) $(SUPPORT)
	$(LINK_TOOL) $(REPORT_LIBS)

# The assembler reads these, so the compiler's list of dependencies lacks them.
$(call objects,report/views/html/html.c): $(wildcard report/views/html/page/*)
