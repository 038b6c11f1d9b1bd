# How long the listing tools take, beside those of the PAPI under $PAPI_PEER.

BENCHMARKS += bench-listing

bench-listing: all
	@$(abs_srcdir)/tests/bench/listing.sh $(BIN)

.PHONY: bench-listing
