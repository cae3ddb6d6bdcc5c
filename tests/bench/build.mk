# For the options, run: make bench BENCH_FLAGS=--help
.PHONY: bench check-callgrind check-bench-objects

# Debian ships the sources of these two only as parts of other packages.
BENCH_SOURCES := $(BUILD)/bench/sources/zlib $(BUILD)/bench/sources/lua

$(BUILD)/bench/sources/zlib:
	mkdir -p $(@D)
	tar -xf /usr/src/binutils/binutils-*.tar.xz -C $(@D) --strip-components=1 --wildcards '*/zlib/*'

$(BUILD)/bench/sources/lua:
	mkdir -p $(@D)
	cp -R /usr/share/cargo/registry/lua52-sys-*/lua/src $@

tidy/tests/bench/programs/lua.c tidy/tests/bench/programs/zlib.c: $(BENCH_SOURCES)
tidy/tests/bench/programs/%: TIDY_FLAGS += $(addprefix -isystem ,$(BENCH_SOURCES))

$(BUILD)/bench/count_blocks.so: tests/bench/count_blocks.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(WERROR) -O2 -fPIC -shared $< -o $@

bench: all $(BENCH_SOURCES) $(BUILD)/bench/count_blocks.so
	python3 -B tests/bench/bench.py --build $(BUILD) $(BENCH_FLAGS)

check-callgrind: all $(BENCH_SOURCES)
	python3 -B tests/bench/check_callgrind.py --build $(BUILD) $(BENCH_FLAGS)

check-bench-objects: all $(BENCH_SOURCES)
	python3 -B tests/bench/check_objects.py --build $(BUILD) $(BENCH_FLAGS) $(COMPILERS)
