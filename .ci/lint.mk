# `make lint` checks every source file, tests too, on all cores. `make tidy/FILE` checks one.

find_sources = $(sort $(shell find $(filter-out build/ $(BUILD)/,$(wildcard */)) -type f $(1)))
LINT_C := $(call find_sources,-name '*.c')
LINT_CXX := $(call find_sources,-name '*.cpp' -o -type f -name '*.cc')
LINT_HEADERS := $(call find_sources,-name '*.h')
LINT_SCRIPTS := .ci/run tests/run tests/real/run share/bash-completion/completions/icc-wrap \
	$(call find_sources,-regex '.*\.\(sh\|bash\|bats\)')
LINT_PYTHON := .ci/check_layers.py $(call find_sources,-name '*.py')

TIDY := $(addprefix tidy/,$(LINT_CXX) $(LINT_C))
LINTS := lint-layers lint-format lint-shell lint-python lint-javascript $(TIDY)
.PHONY: lint $(LINTS)

lint:
	@$(MAKE) --no-print-directory --keep-going --output-sync \
		$(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc)) $(LINTS)

lint-layers:
	@.ci/check_layers.py asmrewrite format report runtime stepper support wrapper

lint-format:
	@clang-format --dry-run --Werror $(LINT_C) $(LINT_CXX) $(LINT_HEADERS)

lint-shell:
	@shellcheck --external-sources $(LINT_SCRIPTS)

lint-python:
	@mypy --strict --no-error-summary --cache-dir $(BUILD)/mypy $(LINT_PYTHON)
	@flake8 --max-line-length 100 $(LINT_PYTHON)

# Only Debian's own build of Node.js looks in that folder unasked.
lint-javascript:
	@NODE_PATH=/usr/share/nodejs eslint --format unix $(call find_sources,-name '*.js')

TIDY_FLAGS = $(LANGUAGE)
$(addprefix tidy/,$(wildcard runtime/*/aarch64/*.c runtime/*/*/aarch64/*.c)): \
	TIDY_TARGET = --target=aarch64-linux-gnu
tidy/tests/%: TIDY_FLAGS = $(LANGUAGE) -std=gnu11
$(addprefix tidy/,$(LINT_CXX)): TIDY_FLAGS = -std=gnu++17 -I.

# How far the static analyser explores each function. Its own default, 225000, is too slow for CI.
ANALYSER_NODES ?= 30000

# Without carets, clang does not print how many warnings it hid in system headers.
$(TIDY): tidy/%:
	@clang-tidy --quiet $* -- $(TIDY_FLAGS) $(TIDY_TARGET) -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYSER_NODES)
