# The tree built again with instruments, each way in a folder of its own under obj/.
#   make check-address, check-thread   the tests under AddressSanitizer with UBSan, or ThreadSanitizer
#   make coverage                      the tests, then the share of each file's lines that they ran
#   make fuzz [ONLY=word]              each parser under libFuzzer for FUZZ_SECONDS

FUZZ_SECONDS ?= 120
UNDEFINED := -fsanitize=address,undefined -fno-sanitize-recover=undefined
instrument.address := CFLAGS='-O1 -g -fno-omit-frame-pointer $(UNDEFINED)'
instrument.thread := CFLAGS='-O1 -g -fsanitize=thread'
instrument.coverage := CFLAGS='-O1 -g --coverage -fprofile-update=atomic'
instrument.fuzz := CC=clang CFLAGS='-O1 -g $(UNDEFINED) -fsanitize=fuzzer-no-link'

$(patsubst %,obj/%/Makefile,address thread coverage fuzz): obj/%/Makefile:
	$(call say,CONF) cd $(@D) && $(abs_srcdir)/configure -q $(instrument.$*)

# Reports go to files, since a test may expect a command to fail and would not notice why.
check-address check-thread: check-%: obj/%/Makefile
	@rm -rf obj/$*/reports && mkdir -m 777 obj/$*/reports
	@log=log_path=$(CURDIR)/obj/$*/reports/report; \
	    ASAN_OPTIONS=$$log:verify_asan_link_order=0 UBSAN_OPTIONS=$$log:print_stacktrace=1 \
	    TSAN_OPTIONS=$$log:die_after_fork=0:atexit_sleep_ms=0:history_size=0 TEST_TIMEOUT=600 \
	    $(MAKE) --no-print-directory -C obj/$* check; status=$$?; \
	    ! grep -rE -A40 '(ERROR|WARNING): [A-Za-z]+Sanitizer|runtime error' obj/$*/reports && exit $$status

coverage: obj/coverage/Makefile
	@find obj/coverage -name '*.gcda' -delete
	-@$(MAKE) --no-print-directory -C obj/coverage check
	@cd obj/coverage && $(abs_srcdir)/tests/line-coverage $(abs_srcdir)

FUZZERS = $(call chosen,$(call programs_of,$(call find,tests/fuzz,fuzz_*.c)))
fuzz_name = $(patsubst fuzz_%,%,$(notdir $1))

fuzz: obj/fuzz/Makefile
	@$(MAKE) --no-print-directory -C obj/fuzz $(FUZZERS:%=%.run)

# What a run finds stays in its corpus for the next. A crash leaves its input in obj/fuzz.
obj/tests/fuzz/%.run: obj/tests/fuzz/% all
	@mkdir -p corpus/$* && $< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$*- \
	    corpus/$* $(abs_srcdir)/tests/fuzz/seeds/$(call fuzz_name,$*) >$*.log 2>&1 || \
	    { tail -n 60 $*.log; false; }
	@echo "$*: $$(tail -n 1 $*.log)"

# Late, since other files set FUZZ_INPUTS.NAME: more sources and libraries for a fuzzer.
.SECONDEXPANSION:
obj/tests/fuzz/fuzz_%: obj/tests/fuzz/fuzz_%.o \
        $$(call inputs,$$(filter-out -l$$(percent),$$(FUZZ_INPUTS.$$*))) $$(CORE_ARCHIVE)
	$(call say,LINK) $(LINK) -fsanitize=fuzzer $(filter -l%,$(FUZZ_INPUTS.$*)) $(CORE_LIBS)
percent := %

.PHONY: check-address check-thread coverage fuzz
