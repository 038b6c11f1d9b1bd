#!/bin/sh
# What an unprivileged user can count, and is told, at each level of perf_event_paranoid.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

count=$BUILD/obj/tests/programs/perf_count

# set_for_test NAME VALUE
set_for_test() {
    # shellcheck disable=SC2064
    trap "echo $(cat "/proc/sys/kernel/$1") >/proc/sys/kernel/$1" EXIT
    echo "$2" >"/proc/sys/kernel/$1"
}

level_3_forbids_everything() {
    set_for_test perf_event_paranoid 3
    run 1 "$count" -u -d page-faults
    has out '^No event of perf_event can be counted: .*perf_event_paranoid is 3'
    has out '^error .*sysctl kernel.perf_event_paranoid=2'
}

level_2_allows_user_mode() {
    set_for_test perf_event_paranoid 2
    run 0 "$count" -u -d instructions page-faults
    has out '^page-faults 100[0-9]$'
    has out 'only user mode counts'
    run 0 "$count" -u -k instructions context-switches
    has out '^context-switches [1-9][0-9]$'
    run 1 "$count" -u -i context-switches
    has out '^error -15: context-switches happens only in kernel mode.*paranoid=1'
    run 1 "$count" -u instructions:k
    has out '^error -15: .*asked to count kernel mode.*paranoid=1'
}

level_1_allows_kernel_mode() {
    set_for_test perf_event_paranoid 1
    run 0 "$count" -u -d instructions:k context-switches
    has out '^context-switches [1-9][0-9]$'
    has out 'only your own processes'
    run 1 "$count" -u -c 0 instructions
    has out '^error -15: .*all work on a CPU.*paranoid=0'
}

level_0_allows_whole_cpus() {
    set_for_test perf_event_paranoid 0
    run 0 "$count" -u -d -s instructions page-faults
    has out '^page-faults 1[0-9]{3}$'
    lacks out paranoid
}

reads_from_user_space_may_be_off() {
    set_for_test perf_user_access 0
    run 0 "$count" -d instructions
    has out 'sysctl kernel.perf_user_access=1'
}

check level_3_forbids_everything
check level_2_allows_user_mode
check level_1_allows_kernel_mode
check level_0_allows_whole_cpus
check reads_from_user_space_may_be_off
