# How long papi_report takes over 1,000 and 10,000 ranks, and in how much memory.

BENCHMARKS += bench-report

bench-report: all obj/tests/programs/regions
	@$(abs_srcdir)/tests/bench/report.sh $(BIN) obj/tests/programs/regions

.PHONY: bench-report
