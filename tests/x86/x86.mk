# `make check-x86 [ONLY=word] [MODELS="zen4 alderlake"]`: tests/x86/test_* on Linux's own x86 drivers,
# in an emulated machine. See docs/guest.md.

check-x86: test-programs
	@$(TEST_ENVIRONMENT) MODELS='$(MODELS)' $(abs_srcdir)/tests/x86/run-models \
	    $(call chosen,$(call tests_in,tests/x86))

# `make check-encodings LINUX=FOLDER`: with tables from the source of the installed perf, each core
# event has perf's encoding. The default models are those that perf 6.1 knows.
check-encodings: test-programs
	@$(BIN)/papi_import_events -o obj/tests/perfs-tables '$(LINUX)' >/dev/null
	@status=0; for model in $(or $(MODELS),skylake-sp icelake-sp sapphirerapids alderlake alderlake-pcores zen3 zen4); do \
	    GUEST_CPU=$$model GUEST_TIMEOUT=1800 $(abs_srcdir)/tests/x86/x86-guest run env $(TEST_ENVIRONMENT) \
	        GUEST_CPU=$$model PAPI_EVENT_TABLES='$(CURDIR)/obj/tests/perfs-tables' \
	        $(abs_srcdir)/tests/x86/compare-encodings </dev/null || status=1; \
	done; exit $$status

# `make check-metrics LINUX=FOLDER`: likewise, each metric has perf's value.
check-metrics: test-programs
	@$(TEST_ENVIRONMENT) $(abs_srcdir)/tests/x86/compare-metrics '$(LINUX)' $(MODELS)

# Apart from `make lint`, since it needs the emulator's source.
lint-emulator:
	@$(if $(filter x86_64,$(shell uname -m)),$(abs_srcdir)/tests/x86/x86-guest lint,true)

.PHONY: check-x86 check-encodings check-metrics lint-emulator
