# `make bench`: what each call costs here and in the two guests, then each of BENCHMARKS.
# With PAPI_PEER set to the prefix of an installed PAPI, its figures stand beside ours.
# FIGURES=read_1,read_all chooses figures.

OVERHEAD := obj/tests/bench/overhead
OVERHEAD_SOURCES := $(addprefix tests/bench/,overhead.c overhead_papi.c overhead_kernel.c)
$(eval $(call program,$(OVERHEAD),$(OVERHEAD_SOURCES) $(LIBPAPI)))

test-programs: $(OVERHEAD)

FIGURES ?= all
guest_figures = $(patsubst all,calls,$(FIGURES))
compare_overhead = $(abs_srcdir)/tests/bench/compare-overhead
# The same source with the same options, against the peer's header and library.
build_for_peer = -std=gnu11 -D_GNU_SOURCE -O2 -I$(abs_srcdir)/tests \
    $(addprefix $(abs_srcdir)/,$(OVERHEAD_SOURCES)) -lpapi

$(OVERHEAD)-peer: $(addprefix $(srcdir)/,$(OVERHEAD_SOURCES)) FORCE
	$(call say,CC) $(if $(PAPI_PEER),$(CC) -o $@ -I$(PAPI_PEER)/include -L$(PAPI_PEER)/lib \
	    -Wl$(comma)-rpath$(comma)$(PAPI_PEER)/lib $(build_for_peer), \
	    echo 'PAPI_PEER is not set, so there are no figures for PAPI.')
FORCE:

bench-overhead: all $(OVERHEAD) $(OVERHEAD)-peer
	@echo 'This machine, with four software events (ns, or KiB):'
	@$(compare_overhead) 5 $(FIGURES) $(OVERHEAD) '$(if $(PAPI_PEER),$(OVERHEAD)-peer)'

# On a model that PAPI 7.2 knows, so that both libraries read with rdpmc.
bench-x86: all $(OVERHEAD) $(OVERHEAD)-peer
	@echo 'The x86 guest, with PAPI_TOT_INS and PAPI_TOT_CYC (instructions, or KiB):'
	@GUEST_CPU=icelake-sp $(abs_srcdir)/tests/x86/x86-guest run $(compare_overhead) 1 $(guest_figures) \
	    $(OVERHEAD) '$(if $(PAPI_PEER),$(OVERHEAD)-peer)' PAPI_TOT_INS PAPI_TOT_CYC

# Only calls: the guest's clock leaps while a new process waits for the host's files.
bench-guest:
	@$(MAKE) --no-print-directory -s guest-build ONLY=no-test GUEST_NEEDS=$(OVERHEAD)
	@echo "The arm64 guest, with PAPI_TOT_INS and PAPI_TOT_CYC, beside Debian's PAPI (instructions, or KiB):"
	@compiler=$$($(GUEST_RUNNER) env) && eval "$$compiler" && cd $(GUEST_BUILD) && \
	    $$CC -o $(OVERHEAD)-peer $(build_for_peer) && \
	    GUEST_PEER=1 GUEST_SHARE='$(abs_srcdir)' $(GUEST_RUNNER) run $(compare_overhead) 1 $(guest_figures) \
	    $(OVERHEAD) $(OVERHEAD)-peer PAPI_TOT_INS PAPI_TOT_CYC

# One at a time, even under -j, since each wants a quiet machine.
bench:
	@for target in bench-overhead bench-x86 bench-guest $(BENCHMARKS); do \
	    echo && $(MAKE) --no-print-directory -s $$target || exit; done

.PHONY: bench bench-overhead bench-x86 bench-guest FORCE
