# For the options, run: make bench BENCH_FLAGS=--help
.PHONY: bench check-callgrind check-bench-objects

bench: all
	python3 -B tests/bench/bench.py --build $(BUILD) $(BENCH_FLAGS)

check-callgrind: all
	python3 -B tests/bench/check_callgrind.py --build $(BUILD) $(BENCH_FLAGS)

check-bench-objects: all
	python3 -B tests/bench/check_objects.py --build $(BUILD) $(BENCH_FLAGS) $(COMPILERS)
