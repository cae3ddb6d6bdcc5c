# `make test TESTS="compiled stepper" FILTER=regex` runs a part of the suite.
.PHONY: test test-aarch64 test-sanitized

test: all
	@BUILD='$(abspath $(BUILD))' tests/run $(TESTS)

test-aarch64: all
	@BUILD='$(abspath $(BUILD))' TEST_CPU=aarch64 tests/run $(TESTS)

test-sanitized:
	@$(MAKE) --no-print-directory test BUILD='$(BUILD)/sanitized' \
		SANITIZE='-fsanitize=address,undefined -fno-sanitize-recover=all'
