STAND_INS := $(addprefix $(BUILD)/lib/icc-wrap/stand-ins/,as ld ld.bfd ld.gold ld.lld ld.mold)
ONE_WORD_COMPILERS := $(addprefix $(BUILD)/bin/icc-,cc c++ gcc g++ clang clang++)
WRAPPER_SOURCES := $(sort $(shell find wrapper -name '*.c' ! -path '*/plugin/*'))

all: $(BUILD)/bin/icc-wrap $(STAND_INS) $(ONE_WORD_COMPILERS)
$(BUILD)/bin/icc-wrap: $(call objects,$(WRAPPER_SOURCES)) $(REWRITER) $(SUPPORT)
	$(LINK_TOOL) $(REWRITER_LIBS) -liberty

$(STAND_INS): | $(BUILD)/bin/icc-wrap
	mkdir -p $(@D) && ln -sf ../../../bin/icc-wrap $@

$(ONE_WORD_COMPILERS): | $(BUILD)/bin/icc-wrap
	ln -sf icc-wrap $@

# The linker loads this, so it takes none of the tools' flags.
all: $(BUILD)/lib/icc-wrap/lto-proxy.so
$(BUILD)/lib/icc-wrap/lto-proxy.so: $(addprefix wrapper/linking/plugin/lto_proxy.,c h)
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(WERROR) -O2 -fPIC -shared -o $@ $<

all: $(BUILD)/lib/icc-wrap/excluded.h
$(BUILD)/lib/icc-wrap/excluded.h: wrapper/linking/excluded.h
	mkdir -p $(@D) && cp $< $@
