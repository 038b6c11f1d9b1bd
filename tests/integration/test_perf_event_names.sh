#!/bin/sh
# From names to kernel events: on this kernel, and on other machines with a fake one.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/machine.sh
. "$SOURCE/tests/support/machine.sh"

count=$BUILD/obj/tests/programs/perf_count
user='exclude_kernel exclude_hv exclude_guest'

value_of() { awk -v name="$1" '$1 == name { print $2 }' out; }
# On arm64 a leader also has enable_on_exec.
opened() { equal "$(counted_events | sed 's/ enable_on_exec//')" "$1"; }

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

terms_fill_the_bits_that_sysfs_names() {
    make_machine zen4
    run 0 on_fake_perf "$count" 'cpu/event=0x1a0, umask=30/' CPU/Instructions,inv,cmask=2/k \
        cpu/config=0x76,name=mine/:u=1:k=1 r00c3:cpu=1
    opened "4 0x100001ea0 leads pid=0 cpu=-1 disabled pinned $user
4 0x28000c0 in=0x100001ea0 pid=0 cpu=-1 exclude_user exclude_hv exclude_guest
4 0x76 in=0x100001ea0 pid=0 cpu=-1 exclude_hv exclude_guest
4 0xc3 leads pid=0 cpu=1 disabled pinned $user"
    run 0 on_fake_perf "$count" -l
    has out '^cpu/instructions/$'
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

libpfm_names_take_masks_and_modifiers() {
    [ "$(uname -m)" = x86_64 ] || skip "libpfm4 has Intel's tables only on x86"
    make_machine skylake
    export LIBPFM_FORCE_PMU=skx
    run 0 on_fake_perf "$count" inst_retired.any_p skx::UOPS_ISSUED:ANY:k:c=2 perf::CYCLES
    has perf.log "type=4 config=0x(53)?0*c0 leader=none .* $user"
    has perf.log 'type=4 config=0x2(53|00)010e .*cpu=-1 exclude_user exclude_hv'
    run 1 on_fake_perf "$count" MEM_LOAD_RETIRED
    has out '^error -22: .*needs a mask'
    run 1 on_fake_perf "$count" MEM_LOAD_RETIRED:NO_SUCH
    has out '^error -7: .*libpfm4 refuses'
}

a_full_group_and_lost_counters_are_errors() {
    make_machine zen4
    run 1 on_fake_perf FAKE_PERF_COUNTERS=2 "$count" r1 r2 r3
    has out '^error -8: no counter is left for r3'
    run 1 on_fake_perf FAKE_PERF_SHARE='*=0' "$count" r1 r2
    has out '^error -8: .*did not get its counters'
    run 0 on_fake_perf FAKE_PERF_COUNTERS=1 FAKE_PERF_SHARE='4:1=25' FAKE_PERF_COUNTS='*=400' \
        "$count" -m r1 r2 faults
    equal "$(value_of r1) $(value_of r2) $(value_of faults)" '400 400 400'
}

hybrid_events_are_summed_over_the_kinds_of_core() {
    make_machine alderlake
    run 0 on_fake_perf FAKE_PERF_COUNTS='0:0x400000001=700 0:0xa00000001=50 10:0x3c=9 *=1' \
        "$count" instructions faults cpu_atom/event=0x3c/ rc4
    equal "$(cut -d' ' -f2 out | xargs)" '750 1 9 2'
    opened "0 0xa00000001 leads pid=0 cpu=-1 disabled pinned $user
0 0x400000001 leads pid=0 cpu=-1 disabled pinned $user
1 0x2 leads pid=0 cpu=-1 disabled pinned exclude_kernel exclude_hv
10 0x3c in=0xa00000001 pid=0 cpu=-1 $user
10 0xc4 in=0xa00000001 pid=0 cpu=-1 $user
4 0xc4 in=0x400000001 pid=0 cpu=-1 $user"
    run 1 on_fake_perf FAKE_PERF_REFUSE='0:0xa00000005=2' "$count" branch-misses
    has out '^error -13: .*cannot count branch-misses'
    run 1 on_fake_perf "$count" cpu/event=1/
    has out 'no PMU named cpu.*cpu_atom/event=1/'
}

hybrid_cpus_get_their_own_pmu() {
    make_machine alderlake
    run 0 on_fake_perf "$count" -s cycles
    opened "0 0xa00000000 leads pid=-1 cpu=1 disabled pinned $user
0 0x400000000 leads pid=-1 cpu=0 disabled pinned $user"
    run 1 on_fake_perf "$count" cpu_atom/event=1/:cpu=0
    has out 'another kind of core'
}

check tracepoints_count_each_call
check a_tracepoint_without_tracefs_says_how_to_mount_it
check the_time_stamp_counter_counts
check without_a_pmu_only_what_counts_is_listed
check terms_fill_the_bits_that_sysfs_names
check bad_terms_are_named
check scale_and_unit_come_from_sysfs
check libpfm_names_take_masks_and_modifiers
check a_full_group_and_lost_counters_are_errors
check hybrid_events_are_summed_over_the_kinds_of_core
check hybrid_cpus_get_their_own_pmu
