#!/bin/sh
# The tools on this machine's own kernel and hardware.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

value_of() { awk -v name="$1" '$1 == name && $2 == ":" { print $3 + 0 }' out; }

# A sanitizer's shadow memory takes faults of its own.
counts_several_components_at_once() {
    need_counting
    [ -r /proc/self/io ] || skip "the kernel keeps no I/O accounts"
    run 0 papi_command_line perf::PAGE-FAULTS io:::rchar perf::TASK-CLOCK
    case $CFLAGS in *sanitize*) most=9000 ;; *) most=1010 ;; esac
    between "$(value_of perf::PAGE-FAULTS)" 1000 $most
    equal "$(value_of io:::rchar)" 409600
    between "$(value_of perf::TASK-CLOCK)" 100000 100000000000
    run 0 papi_component_avail
    has out 'Native: 7, Preset: 0, Counters: 7$'
}

counts_the_time_stamp_counter() {
    need_root
    need_counting
    [ -e /sys/bus/event_source/devices/msr/events/tsc ] || skip "no msr PMU here"
    run 0 papi_command_line msr/tsc/
    between "$(value_of msr/tsc/)" 1000000 1000000000000
}

# with_tracefs COMMAND...: leaves its output in the file out.
with_tracefs() {
    need_root
    need_counting
    need_private_mounts
    # shellcheck disable=SC2016
    mounted='[ -d "$0/events" ] || mount -t tracefs none "$0"; exec "$@"'
    in_private_mounts sh -c "$mounted" /sys/kernel/tracing test -d /sys/kernel/tracing/events/syscalls ||
        skip "no system call tracepoints here"
    run 0 in_private_mounts sh -c "$mounted" /sys/kernel/tracing "$@"
}

counts_system_calls() {
    with_tracefs papi_command_line syscalls:sys_enter_read
    equal "$(value_of syscalls:sys_enter_read)" 100
}

one_tracepoint_is_tried_for_all() {
    with_tracefs env FAKE_PERF_LOG="$PWD/perf.log" LD_PRELOAD="$BUILD/obj/tests/preload/fake_perf.so" \
        ASAN_OPTIONS=verify_asan_link_order=0 papi_native_avail --usable -i sys_enter_ -i sched_
    has out '^\|     :sys_enter_write +\|$'
    equal "$(grep -c '^open .* type=2 ' perf.log)" 1
}

finds_and_suggests_names() {
    need_counting
    run 0 papi_native_avail --usable --noqual -i fault
    has out '^\| perf::PAGE-FAULTS +\|$'
    run 1 papi_command_line perf::PAGE-FAULT5
    has out '^because: .*perf::PAGE-FAULTS'
}

cost_adds_up() {
    need_counting
    run 0 papi_cost -t 200 -p -s -d -b 7
    for call in start/stop read read_ts accum reset; do
        has out "^Total cost for PAPI_$call \(2 counters\) over 200 iterations$"
    done
    equal "$(awk '/ counts$/ { n += $(NF - 1) } END { print n }' out)" $((200 * $(grep -c '^Total' out)))
    need_command jq
    run 0 papi_cost -t 50 -e perf::PAGE-FAULTS --json
    equal "$(jq -c '[.cycles[] | [.min, .p25, .p50, .p75, .p99, .max] | . == sort] | unique' out)" '[true]'
    equal "$(jq -c '.cycles[1] | [.min > 0, .min <= .mean, .p99 == .max, .events]' out)" \
        '[true,true,true,["perf::PAGE-FAULTS"]]'
}

multiplex_cost_writes_a_row_for_each_size() {
    need_counting
    run 0 papi_multiplex_cost -m 2 -x 3 -t 20 -s
    for name in startstop read read_ts accum reset; do
        equal "$(awk '!/^#/ && NF == 9 && $2 <= $4 && $4 <= $3 { print $1, $6 }' papi_$name.dat | paste -sd' ')" \
            "2 nan 3 nan"
    done
    run 1 papi_multiplex_cost -m 3 -x 2
}

describes_the_hardware() {
    run 0 papi_hardware_avail
    has out '^Numa Node 0 Memory +: [0-9]+MB$'
    equal "$(sed -n 's/^Numa Node .* Threads *: //p' out | wc -w)" "$(getconf _NPROCESSORS_ONLN)"
    size=$(cat /sys/devices/system/cpu/cpu0/cache/index0/size) || skip "the kernel knows no caches"
    has out "^L1d Cache +: Size/LineSize/Lines/Assoc ${size}B/"
    run 0 papi_mem_info
    equal "$(sed -n '/^L1 Data Cache:/ { n; p }' out | tr -d ' ')" "Totalsize:${size}B"
    need_command jq
    equal "$(papi_mem_info --json | jq '.caches[] | select(.level == 1 and .type == "Data") | .bytes')" \
        "$(papi_hardware_avail --json | jq .cpu.caches.L1d.bytes)"
}

small_tools_keep_papis_lines() {
    equal "$(papi_version)" "PAPI Version: 7.2.0.0"
    run 0 papi_error_codes
    equal "$(grep -c '^Error code [ 0-9-]\{4\}: [A-Z]' out)" 29
    run 0 papi_clockres
    equal "$(grep -cE '^PAPI_get_(real|virt)_(cyc|usec) : +[0-9.]+ +<? *[0-9.]+$' out)" 4
    need_command jq
    equal "$(papi_error_codes --json | jq -c '.errors[1]')" '{"code":-1,"description":"Invalid argument"}'
    equal "$(papi_version --json | jq -r .papillon)" "$(papi_version --version | cut -d' ' -f3)"
}

check counts_several_components_at_once
check counts_the_time_stamp_counter
check counts_system_calls
check one_tracepoint_is_tried_for_all
check finds_and_suggests_names
check cost_adds_up
check multiplex_cost_writes_a_row_for_each_size
check describes_the_hardware
check small_tools_keep_papis_lines
