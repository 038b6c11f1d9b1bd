#!/bin/sh
# `make check-hardware` without a PMU. tests/guest/test_presets.sh runs it with one.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/machine.sh
. "$SOURCE/tests/support/machine.sh"

CHECK_HARDWARE=$BUILD/obj/tests/hardware/check_hardware

nothing_checked_is_no_success() {
    make_machine zen3
    rm -r machine/devices/cpu
    run 77 on_machine "$CHECK_HARDWARE"
    has out '^empty loop +PAPI_TOT_INS +skipped \[1\]$'
    has out '^\[1\] .*PMU'
    has out '^0 passed, 0 failed, [0-9]+ skipped$'
}

# The kernels really run, but each event gains 4 a round.
each_row_is_judged_by_its_own_answer() {
    make_machine zen3
    for preset in TOT_INS LD_INS BR_CN BR_MSP FP_OPS TLB_DM; do
        echo "PRESET,PAPI_$preset,NOT_DERIVED,r1234"
    done >table.csv
    run 1 on_fake_perf PAPI_CSV_EVENT_FILE=table.csv FAKE_PERF_COUNTS='*=4000000' "$CHECK_HARDWARE"
    has out '^loads and stores +PAPI_LD_INS .* 4\.000 +ok$'
    has out '^fixed branches +PAPI_BR_CN .* ok$'
    has out '^scalar single add +PAPI_FP_OPS .* ok$'
    has out '^128-bit single multiply +PAPI_FP_OPS +15\.68 to 16\.32 +4\.000 +FAILED$'
    has out '^random branch +PAPI_BR_MSP .* FAILED$'
    has out '^random reads +PAPI_TLB_DM .* FAILED$'
    has out 'PAPI_SR_INS +skipped'
}

check nothing_checked_is_no_success
check each_row_is_judged_by_its_own_answer
