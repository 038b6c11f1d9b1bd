# A read of a device's events beside a bare round trip, through OpenSSH on loopback and with no ssh.

BENCHMARKS += bench-mic
$(eval $(call program,obj/tests/bench/mic,tests/bench/mic.c $(LIBPAPI)))

bench-mic: all obj/tests/bench/mic
	@$(TEST_ENVIRONMENT) $(abs_srcdir)/tests/bench/mic.sh

.PHONY: bench-mic
