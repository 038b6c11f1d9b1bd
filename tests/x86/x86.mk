# `make check-x86 [ONLY=word] [MODELS="zen4 alderlake"]`: tests/x86/test_* on Linux's own x86 drivers,
# in an emulated machine. See docs/guest.md.

check-x86: test-programs
	@$(TEST_ENVIRONMENT) MODELS='$(MODELS)' $(abs_srcdir)/tests/x86/run-models \
	    $(call chosen,$(call tests_in,tests/x86))

# Apart from `make lint`, since it needs the emulator's source.
lint-emulator:
	@$(if $(filter x86_64,$(shell uname -m)),$(abs_srcdir)/tests/x86/x86-guest lint,true)

.PHONY: check-x86 lint-emulator
