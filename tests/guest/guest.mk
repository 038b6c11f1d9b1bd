# `make check-guest [ONLY=word]`: the tests that need a PMU, on an emulated arm64 machine.
# tests/guest/test_* run inside it, in one boot. tests/guest/host/test_* boot it themselves.

GUEST_BUILD := $(CURDIR)/obj/guest
GUEST_RUNNER := $(abs_srcdir)/tests/guest/pmu-guest
GUEST_CFLAGS ?= -O2

# These are deferred, since tests.mk and the folders that add to STAGED may be read later.
GUEST_HOST_TESTS = $(strip $(call chosen,$(call tests_in,tests/guest/host)))
GUEST_TESTS = $(strip $(call chosen, \
    $(filter-out $(call tests_in,tests/guest/host),$(call tests_in,tests/guest))))

# The guest gets the library, the plugins and the data. Of the other products and the tests' helpers
# it gets those whose file names occur under tests/guest, and whatever is added to GUEST_NEEDS.
GUEST_OPTIONAL = $(filter $(BIN)/% $(LIB)/libpapi.a $(LIB)/libpapi.so.7.0 $(LIB)/libpapi.so.7.1,$(STAGED)) \
    $(call programs_of,$(call find,tests/programs,*.c)) $(LOADED_SOURCES:%.c=obj/%.so)
guest_mentions = $(shell cd $(srcdir) && grep -rhowF --exclude=guest.mk -e '' \
    $(addprefix -e ,$(notdir $(GUEST_OPTIONAL))) tests/guest | sort -u)
guest_products = $(filter-out $(GUEST_OPTIONAL) $(MAN)/%,$(STAGED)) $(GUEST_NEEDS) $(filter obj/%,$(GUEST_TESTS)) \
    $(filter $(addprefix %/,$(guest_mentions)),$(GUEST_OPTIONAL))

$(GUEST_BUILD)/Makefile:
	$(call say,CONF) compiler=$$($(GUEST_RUNNER) env) && eval "$$compiler" && cd $(@D) && \
	    $(abs_srcdir)/configure -q --build=$$(uname -m)-linux-gnu --host=aarch64-linux-gnu --without-cuda \
	    $(if $(WERROR),--enable-werror) CFLAGS='$(GUEST_CFLAGS)' CPPFLAGS= LDFLAGS=

# A compiler or flags given to this make are for the host.
guest-build: MAKEOVERRIDES =
guest-build: $(GUEST_BUILD)/Makefile
	@$(MAKE) --no-print-directory -s -C $(GUEST_BUILD) V='$(V)' $(guest_products)

# The guest's clock leaps ahead whenever it waits for the host, so the real limit is GUEST_TIMEOUT.
run_in_guest = cd $(GUEST_BUILD) && rm -f tally && \
    GUEST_SHARE='$(abs_srcdir)' $(GUEST_RUNNER) run env SOURCE='$(abs_srcdir)' BUILD='$(GUEST_BUILD)' \
        STAGE='$(GUEST_BUILD)/stage' TEST_TALLY=tally TEST_TIMEOUT=1000000 \
        $(abs_srcdir)/tests/run-tests $1; \
    status=$$?; cd $(CURDIR); [ -z "$${TEST_TALLY:-}" ] || cat $(GUEST_BUILD)/tally >>"$$TEST_TALLY"
run_on_host = $(TEST_ENVIRONMENT) GUEST_BUILD='$(GUEST_BUILD)' $(abs_srcdir)/tests/run-tests $1 || status=1

check-guest: guest-build
	@$(if $(GUEST_HOST_TESTS),$(MAKE) --no-print-directory -s test-programs)
	@status=0; $(if $(GUEST_TESTS),$(call run_in_guest,$(GUEST_TESTS));) \
	    $(if $(GUEST_HOST_TESTS),$(call run_on_host,$(GUEST_HOST_TESTS));) exit $$status

.PHONY: guest-build check-guest
