# `make test-real PROJECTS="zlib gas" COMPILERS="gcc clang"` chooses among the projects that
# tests/real/run lists, and the C compilers to build them with.
.PHONY: test-real check-real-objects

RUN_REAL = BUILD='$(abspath $(BUILD))' COMPILERS='$(COMPILERS)' tests/real/run

test-real: all
	@$(RUN_REAL) $(PROJECTS)

check-real-objects: all
	@$(RUN_REAL) --build-only $(PROJECTS)
