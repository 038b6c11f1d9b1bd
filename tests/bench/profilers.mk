# What derived, multiplexed, sampled and hybrid sets cost in the x86 guest.

BENCHMARKS += bench-profilers
PROFILERS := obj/tests/bench/profilers
$(eval $(call program,$(PROFILERS),tests/bench/profilers.c $(LIBPAPI)))

test-programs: $(PROFILERS)

PROFILED_EVENTS := $(addprefix PAPI_,DP_OPS TOT_INS TOT_CYC L1_DCM L2_TCM L3_TCM BR_MSP BR_INS \
    LD_INS SR_INS DP_OPS BR_CN)
in_x86_guest = GUEST_CPU=$(1) $(abs_srcdir)/tests/x86/x86-guest run

$(PROFILERS)-peer: $(srcdir)/tests/bench/profilers.c FORCE
	$(call say,CC) $(if $(PAPI_PEER),$(CC) -O2 -o $@ -I$(PAPI_PEER)/include -L$(PAPI_PEER)/lib \
	    -Wl$(comma)-rpath$(comma)$(PAPI_PEER)/lib $< -lpapi,true)

bench-profilers: all $(PROFILERS) $(PROFILERS)-peer $(OVERHEAD) $(OVERHEAD)-peer
	@echo 'The x86 guest, with the sets of profilers (instructions):'
	@$(call in_x86_guest,icelake-sp) $(PROFILERS) $(PROFILED_EVENTS)
	@$(if $(PAPI_PEER),echo 'The same on PAPI:' && \
	    $(call in_x86_guest,icelake-sp) $(PROFILERS)-peer $(PROFILED_EVENTS))
	@echo 'A region with PAPI_TOT_INS and PAPI_DP_OPS:'
	@$(call in_x86_guest,icelake-sp) $(compare_overhead) 1 hl_pair_one_name \
	    $(OVERHEAD) '$(if $(PAPI_PEER),$(OVERHEAD)-peer)' PAPI_TOT_INS PAPI_DP_OPS
	@echo 'A hybrid CPU, with PAPI_TOT_INS and PAPI_TOT_CYC:'
	@$(call in_x86_guest,alderlake) $(compare_overhead) 1 read_all $(OVERHEAD) '' PAPI_TOT_INS PAPI_TOT_CYC

.PHONY: bench-profilers
