#!/bin/sh
# The tables that only an Arm libpfm4 can encode, and `make check-hardware` on the emulated PMU.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/machine.sh
. "$SOURCE/tests/support/machine.sh"
# shellcheck source=../support/presets.sh
. "$SOURCE/tests/support/presets.sh"

# The guest is given the helpers that are named here: count_presets and fake_perf.so.
known_to_libpfm() {
    make_machine neoverse-n1
    for pmu in arm_n1 arm_n2 arm_v1 arm_v2 arm_a64fx; do
        count_table $pmu LIBPFM_FORCE_PMU=$pmu
        fits 6
    done
}



hardware_check_passes_and_says_what_it_skips() {
    run 0 papi_doctor --validate
    has out '^empty loop +PAPI_TOT_INS .* 2\.000 +ok$'
    has out '^dependent chain +PAPI_TOT_INS .* 18\.000 +ok$'
    has out '^user-space reads .* ok$'
    emulated=$(sed -n 's/^\[\([0-9]*\)\] this PMU is emulated.*/\1/p' out)
    has out "^random reads +PAPI_L1_DCM +skipped \[$emulated\]$"
    has out '^4 passed, 0 failed'
}

hardware_check_finds_a_wrong_table() {
    echo 'PRESET,PAPI_TOT_INS,DERIVED_INFIX,N0*1.01,instructions' >wrong.csv
    run 1 env PAPI_CSV_EVENT_FILE=wrong.csv papi_doctor --validate
    has out '^empty loop +PAPI_TOT_INS .* 2\.020 +FAILED$'
}

the_tools_know_what_this_pmu_lacks() {
    run 0 papi_avail -a
    has out '^Number Hardware Counters : [67]$'
    has out '^PAPI_BR_PRC .*This PMU lacks the event'
    lacks out '^PAPI_TOT_(INS|CYC) .*lacks'
}

check the_tools_know_what_this_pmu_lacks
check known_to_libpfm
check hardware_check_passes_and_says_what_it_skips
check hardware_check_finds_a_wrong_table
