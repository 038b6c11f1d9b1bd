#!/bin/sh
# papi_stat --nvtx, with a program that was built against NVIDIA's own header.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"

ranges=$BUILD/obj/tests/gpu/nvtx_ranges

# count STATUS ARGUMENT...
count() {
    [ -x "$ranges" ] || skip "configure found no NVTX header"
    wanted=$1
    shift
    run "$wanted" papi_stat --nvtx -e perf::PAGE-FAULTS -e perf::TASK-CLOCK -- "$ranges" "$@"
}

# took PATH FAULTS [OPTION]
took() {
    papi_report --json ${3:+"$3"} >merged 2>/dev/null
    faults_are "$(jq --arg path "$1" '.regions[] | select(.path == $path) |
        .events."perf::PAGE-FAULTS".inclusive.total' merged)" "$2" 40
}

pushed_ranges_nest_by_thread() {
    count 3 nest fail
    equal "$(cat out err)" "0 1 1 1 1 0 -1"
    took outer 2120
    took outer/café 2000
    took worker 400
}

ranges_that_overlap_keep_their_counts() {
    count 0 overlap
    equal "$(cat err)" ""
    took io:load 1100 --flat
    took solve 3000 --flat
    took wait 7000 --flat
}

a_range_that_another_thread_ends_is_left_out() {
    count 0 hand-over
    has err 'ended by another thread'
    took worker 400
    equal "$(jq -c '[.regions[] | select(.visits.inclusive.total > 0).path]' merged)" '["worker"]'
}

a_child_may_pop_what_its_parent_pushed() {
    count 0 fork
    equal "$(cat err)" ""
    took worker 420
}

a_command_without_ranges_leaves_no_stale_report() {
    count 0 nest
    count 0 nothing
    has err 'began no NVTX range'
    run 1 papi_report
}

options_that_have_no_meaning_are_refused() {
    run 125 papi_stat --nvtx --json true
    run 125 papi_stat --nvtx -a true
    run 125 papi_stat --nvtx -I 10 true
    run 127 papi_stat --nvtx ./absent
}

check pushed_ranges_nest_by_thread
check ranges_that_overlap_keep_their_counts
check a_range_that_another_thread_ends_is_left_out
check a_child_may_pop_what_its_parent_pushed
check a_command_without_ranges_leaves_no_stale_report
check options_that_have_no_meaning_are_refused
