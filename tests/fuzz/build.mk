# `make -j2 fuzz` runs both libFuzzer targets side by side. See docs/testing.md.
FUZZ_SECONDS ?= 600
FUZZERS := profile assembly
.PHONY: fuzz fuzzers $(FUZZERS:%=fuzz-%)

fuzz: $(FUZZERS:%=fuzz-%)

$(FUZZERS:%=fuzz-%): fuzz-%: all fuzzers
	BUILD='$(BUILD)' tests/fuzz/run.sh $* '$(BUILD)/fuzz/runs/$*' -max_total_time=$(FUZZ_SECONDS)

fuzzers:
	@$(MAKE) --no-print-directory BUILD='$(BUILD)/fuzz' CC=clang CFLAGS='-O1 -g' \
		SANITIZE='-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all' \
		$(FUZZERS:%='$(BUILD)/fuzz/fuzz-%')

$(BUILD)/fuzz-profile: $(call objects,tests/fuzz/profile.c) $(REPORT) $(SUPPORT)
	$(LINK_TOOL) $(REPORT_LIBS)

$(BUILD)/fuzz-assembly: $(call objects,tests/fuzz/assembly.c tests/fuzz/leftovers.c) $(REWRITER) \
		$(SUPPORT)
	$(LINK_TOOL) $(REWRITER_LIBS)
