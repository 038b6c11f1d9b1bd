# `make check-hardware`: compares this machine's counts with known answers. See docs/presets.md.

CHECK_HARDWARE := obj/tests/hardware/check_hardware
$(eval $(call program,$(CHECK_HARDWARE), \
    $(call find,tests/hardware,*.c) tests/support/workload.c $(LIBPAPI)))

test-programs: $(CHECK_HARDWARE)
GUEST_NEEDS += $(CHECK_HARDWARE)

check-hardware: all $(CHECK_HARDWARE)
	@$(CHECK_HARDWARE)

.PHONY: check-hardware
