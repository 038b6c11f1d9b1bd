# What papi_stat adds to a command, beside perf stat.

BENCHMARKS += bench-stat

bench-stat: all obj/tests/programs/regions
	@$(abs_srcdir)/tests/bench/stat.sh $(BIN)/papi_stat obj/tests/programs/regions

.PHONY: bench-stat
