# What it costs to look a vendor's event up, in the largest shipped table, whatever this CPU is.

BENCHMARKS += bench-lookup
LOOKUP := obj/tests/bench/lookup
$(eval $(call program,$(LOOKUP),tests/bench/lookup.c $(LIBPAPI)))

bench-lookup: all $(LOOKUP)
	@mkdir -p $(LOOKUP)-tables && cp $(DATA)/papi/events/cascadelakex.events $(LOOKUP)-tables
	@sed 's/^cascadelakex\t.*/cascadelakex\t*/; /^#\|^cascadelakex/!d' $(DATA)/papi/events/cpus.map >$(LOOKUP)-tables/cpus.map
	@echo "Looking up names of Cascade Lake, one after another in a new process (microseconds):"
	@PAPI_EVENT_TABLES=$(LOOKUP)-tables $(LOOKUP) mem_load_retired.l3_miss UOPS_ISSUED:ANY:c=2 \
	    offcore_response.pf_l3_rfo.l3_miss.any_snoop

.PHONY: bench-lookup
