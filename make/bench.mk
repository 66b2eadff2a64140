# The benchmark: no part of the tests. tools/bench/__main__.py lists what BENCH_FLAGS may hold.

.PHONY: bench bench-deps

BENCH_INPUTS ?= $(SHARED)/bench

bench-deps: ## install the benchmark's tools, and the peers that Debian has
	@tools/install-deps build bench

bench: $(filter bench-deps,$(MAKECMDGOALS)) all ## time against the peers; ONLY=perf,growth for some; BENCH_FLAGS=--quick
	@PYTHONPATH=tools $(PYTHON) -B -m bench --program $(PROGRAM) --inputs $(BENCH_INPUTS) \
		--cache $(BUILD)/bench $(BENCH_FLAGS) $(ONLY)
