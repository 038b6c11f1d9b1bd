#!/bin/sh
# From names to kernel events: on this kernel, and with sysfs files that no guest has.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/machine.sh
. "$SOURCE/tests/support/machine.sh"

count=$BUILD/obj/tests/programs/perf_count

value_of() { awk -v name="$1" '$1 == name { print $2 }' out; }
with_tracefs() {
    # shellcheck disable=SC2016
    in_private_mounts sh -c 'cd /sys/kernel/tracing/events 2>/dev/null ||
        mount -t tracefs tracefs /sys/kernel/tracing || exit; cd "$0" && exec "$@"' "$PWD" "$@"
}

# ---- This kernel ----

tracepoints_count_each_call() {
    need_root
    with_tracefs test -d /sys/kernel/tracing/events/syscalls || skip "no syscall tracepoints here"
    run 0 with_tracefs "$count" syscalls:sys_enter_getppid page-faults perf::SCHED:sched_switch
    equal "$(value_of syscalls:sys_enter_getppid)" 100
    between "$(value_of perf::SCHED:sched_switch)" 10 10000
    run 1 with_tracefs "$count" syscalls:sys_enter_nothing
    has out 'holds no tracepoint .sys_enter_nothing'
    run 1 with_tracefs "$count" syscalls:sys_enter_getppdi
    has out 'did you mean .*syscalls:sys_enter_getppid'
    run 1 with_tracefs "$count" syscalls
    has out 'needs a mask'
    run 0 with_tracefs "$count" -l
    has out '^syscalls:sys_enter_getppid$'
    lacks out '^(enable|header_page|syscalls:filter)$'
}

a_tracepoint_without_tracefs_says_how_to_mount_it() {
    need_counting
    need_private_mounts
    run 1 in_private_mounts sh -c "mount -t tmpfs none /sys/kernel && $count syscalls:sys_enter_read"
    has out 'mount -t tracefs'
}

the_time_stamp_counter_counts() {
    need_root
    [ -e /sys/bus/event_source/devices/msr/events/tsc ] || skip "no msr PMU here"
    run 0 "$count" msr/tsc/ task-clock MSR/event=0/
    clock=$(value_of task-clock)
    between "$(value_of msr/tsc/)" $((clock / 4)) $((clock * 20))
    run 1 "$count" msr/tsc/u
    has out 'cannot tell modes apart'
}

# ---- Other machines ----

without_a_pmu_only_what_counts_is_listed() {
    make_machine zen4
    rm -r machine/devices/cpu
    run 0 on_fake_perf "$count" -l -d
    has out '^perf::PAGE-FAULTS$'
    has out '^Software events still count'
    lacks out 'CYCLES|INSTRUCTIONS|amd64_|RETIRED'
    for name in cycles perf::INSTRUCTIONS r00c0 cpu/event=0xc0/; do
        run 1 on_fake_perf FAKE_PERF_REFUSE='0:0=2 0:1=2 4:0xc0=2' "$count" $name
        has out '^error -13: .*no PMU.*pass the PMU through'
    done
}

an_event_that_one_kind_of_core_lacks_is_refused() {
    make_machine alderlake
    run 1 on_fake_perf FAKE_PERF_REFUSE='0:0xa00000005=2' "$count" branch-misses
    has out '^error -13: .*cannot count branch-misses'
}

bad_terms_are_named() {
    make_machine zen4
    echo 'event=0xcd,cmask=?' >machine/devices/cpu/events/slow-loads
    for case in 'event=0x1000;does not fit' 'evnt=1;no event or term .evnt' 'event=x;needs a decimal' \
        ';give an event' 'instructions,cpu-cycles;more than one' 'slow-loads;cmask=NUMBER'; do
        run 1 on_fake_perf "$count" "cpu/${case%;*}/"
        has out "^error -7: .*${case#*;}"
    done
    run 0 on_fake_perf "$count" cpu/cmask=3,slow-loads/
    has perf.log 'config=0x30000cd '
}

scale_and_unit_come_from_sysfs() {
    make_machine zen4
    echo 6.25e-2 >machine/devices/cpu/events/instructions.scale
    printf 'KiB\r\n' >machine/devices/cpu/events/instructions.unit
    run 0 on_fake_perf "$count" -e cpu/instructions/ task-clock
    has out '^cpu/instructions/ scale=0.0625 unit=KiB '
    has out '^task-clock scale=1 unit=ns '
}

check tracepoints_count_each_call
check a_tracepoint_without_tracefs_says_how_to_mount_it
check the_time_stamp_counter_counts
check an_event_that_one_kind_of_core_lacks_is_refused
check without_a_pmu_only_what_counts_is_listed
check bad_terms_are_named
check scale_and_unit_come_from_sysfs
