#!/bin/sh
# papi_stat on a hybrid CPU, with its E-cores present, offline or absent.
# Models: alderlake alderlake-pcores
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/x86_guest.sh"

loop=$BUILD/obj/tests/programs/run_loop

# shown WORDS: the number on papi_stat's line for them.
shown() { awk -v words="$1" 'index($0, words) { print $1; exit }' err; }

# CPU RETIRING: papi_stat starts on a P-core, and the command soon moves to that CPU.
ratios_are_right() {
    run 0 with_rates 0xc4=0.2 0x11c5=0.02 0x7ec5=0.02 0xc2=2.5 \
        taskset -c 0 papi_stat -g ipc,branches,topdown -- taskset -c "$1" "$loop" 200
    near "$(shown IPC)" 0.5 0.02
    near "$(shown PAPI_TOT_INS)" 200000000 8000000
    near "$(shown 'Branches')" 20 1
    near "$(shown 'Mispredicted')" 10 0.5
    near "$(shown Retiring)" "$2" 1
}

# The visit is over before the E-core's terms of the last presets have a turn.
a_short_visit_keeps_its_share_of_the_estimates() {
    crowd=$(for umask in 0 1 2 3 4 5 6 7; do printf 'ra%dc4,' $umask; done)
    for millions in 100 110 120 130; do
        run 0 with_rates 0xc4=1 0x11c4=1 0x7ec4=1 0x01c4=1 0xfec4=1 taskset -c 0 papi_stat \
            -e "${crowd}PAPI_LD_INS,PAPI_SR_INS,PAPI_BR_INS,PAPI_BR_CN,PAPI_BR_TKN" -- \
            "$loop" "$millions" 1 14
        for preset in PAPI_BR_INS PAPI_BR_CN PAPI_BR_TKN; do
            near "$(shown $preset)" $(((millions + 14) * 1000000)) 6000000
        done
    done
}

the_p_cores_count_without_the_others() {
    if model_is alderlake; then
        trap 'echo 1 >/sys/devices/system/cpu/cpu1/online' EXIT
        echo 0 >/sys/devices/system/cpu/cpu1/online
    fi
    ratios_are_right 0 40
    run 0 "$BUILD/obj/tests/programs/perf_count" cpu_atom/event=0xc0/ instructions
    has out '^cpu_atom/event=0xc0/ 0$'
    has out '^instructions [1-9]'
    run 0 "$BUILD/obj/tests/programs/perf_count" -s cpu_atom/event=0xc0/
    has out ' 0$'
}

if model_is alderlake; then
    check ratios_are_right 1 25
    check a_short_visit_keeps_its_share_of_the_estimates
fi
check the_p_cores_count_without_the_others
