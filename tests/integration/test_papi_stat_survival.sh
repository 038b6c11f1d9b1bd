#!/bin/sh
# papi_stat loses no counts and leaves no stale ones, whatever happens to it or to its command.
# shellcheck disable=SC2016 # for the inner shells
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"

await() { timeout 20 sh -c "until $1; do sleep 0.01; done"; }
counted() { jq -s '.[-1].summary.events."perf::PAGE-FAULTS".value | round' result; }

# start_waiting [OPTION...]: a command that has taken 3000 faults, and then runs $SETUP and sleeps.
start_waiting() {
    prlimit --core=0 env --default-signal papi_stat --json -o result -e "$FAULTS" "$@" -- \
        sh -c "regions 3000; ${SETUP:-:}; echo \$\$ >pid; exec sleep 60" &
    await 'test -s pid'
}

a_fatal_signal_leaves_the_counts() {
    start_waiting
    kill -"$1" $!
    run "$2" wait $!
    between "$(counted)" 3000 30000
    holds ".papillon.cut_short == \"SIG$1\"" result
}

a_kill_after_a_warning_leaves_them_too() {
    SETUP='trap "" TERM' start_waiting
    kill -TERM $!
    await 'grep -q checkpoint result'
    kill -KILL $! "$(cat pid)"
    run 137 wait $!
    between "$(counted)" 3000 30000
}

checkpoints_are_saved() {
    PAPI_HL_CHECKPOINT=0.02 start_waiting --save
    await 'grep -qE "FAULTS\": \"([3-9][0-9]{3}|[0-9]{5})" papi_stat_output/rank_000000.json'
    kill -KILL $! "$(cat pid)"
    run 0 papi_report
    has out 'left only a checkpoint'
}

an_earlier_result_does_not_pass_for_this_one() {
    papi_stat --save -o result true
    run 127 papi_stat --save -o result ./absent
    has err 'earlier run are now in result.old'
    has result.old elapsed
    [ ! -e result ]
    run 1 papi_report papi_stat_output
}

the_files_of_a_larger_job_are_moved_aside() {
    PMI_RANK=2 PMI_SIZE=3 papi_stat -o result.txt true
    PMI_RANK=0 PMI_SIZE=2 papi_stat -o result.txt true
    equal "$(echo result*)" "result.0.txt result.2.txt.old"
}

it_refuses_at_once_if_it_could_not_save() {
    need_no_thread_sanitizer "its runtime writes a file before main"
    : >file
    PAPI_OUTPUT_DIRECTORY=./file run 125 papi_stat --save touch ran
    has err 'nothing was run'
    run 125 sh -c 'ulimit -f 0; papi_stat -o result touch ran 2>/dev/null'
    run 125 sh -c 'papi_stat -o - touch ran >&-'
    [ ! -e ran ]
}

closed_standard_descriptors_do_no_harm() {
    papi_stat --json -o result -e "$FAULTS,bogus" -- regions 1000 <&- >&- 2>&-
    between "$(counted)" 1000 10000
}

a_hard_process_can_be_attached() {
    [ "$1" != headless ] || need_no_thread_sanitizer "its runtime cannot join the first thread"
    mkfifo input
    many_threads "$1" "$2" 50 <input >ready &
    exec 3>input
    await 'test -s ready'
    papi_stat --json -o result -e "$FAULTS" -p $! -- \
        sh -c "touch attached; while [ -e /proc/$!/task ] && [ \$(ls /proc/$!/task | wc -l) -gt 1 ]; do sleep 0.01; done" 3>&- &
    await 'test -e attached'
    exec 3>&-
    wait $!
    between "$(counted)" $(($2 * 50)) $(($2 * 500 + 20000))
}

intervals_are_kept_under_a_launcher() {
    for rank in 0 1; do
        PMI_RANK=$rank PMI_SIZE=2 papi_stat -I 5 -e "$FAULTS" -- regions 1000 sleep:30 1000
    done
    holds '.threads[] | (.timeline.visits | length) > 1 and ([.timeline.visits[].values[]] | add) ==
        (.regions[]."perf::PAGE-FAULTS" | tonumber)' papi_stat_output/*
    run 0 papi_report --trace
    holds '[.traceEvents[] | select(.ph == "X").pid] | unique | length == 2' out
}

check a_fatal_signal_leaves_the_counts HUP 129
check a_fatal_signal_leaves_the_counts USR1 138
check a_fatal_signal_leaves_the_counts ALRM 142
check a_fatal_signal_leaves_the_counts XCPU 152
check a_kill_after_a_warning_leaves_them_too
check checkpoints_are_saved
check an_earlier_result_does_not_pass_for_this_one
check the_files_of_a_larger_job_are_moved_aside
check it_refuses_at_once_if_it_could_not_save
check closed_standard_descriptors_do_no_harm
check a_hard_process_can_be_attached still 300
check a_hard_process_can_be_attached headless 4
check a_hard_process_can_be_attached churning 4
check intervals_are_kept_under_a_launcher
