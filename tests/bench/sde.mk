# What a library pays for its software-defined events. One binary runs on our libraries and on the
# system's, if it has PAPI's.

BENCHMARKS += bench-sde
$(eval $(call program,obj/tests/bench/sde,tests/bench/sde.c $(LIBPAPI) $(LIB)/libsde.so))
test-programs: obj/tests/bench/sde

bench-sde: all obj/tests/bench/sde
	@echo 'Software-defined events:' && obj/tests/bench/sde
	@if $(CC) -O2 -pthread $(srcdir)/tests/bench/sde.c -lpapi -lsde -o obj/tests/bench/sde-peer 2>/dev/null; then \
	    echo "The same on the system's PAPI:" && obj/tests/bench/sde-peer; fi

.PHONY: bench-sde
