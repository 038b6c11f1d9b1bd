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

if model_is alderlake; then check ratios_are_right 1 25; fi
check the_p_cores_count_without_the_others
