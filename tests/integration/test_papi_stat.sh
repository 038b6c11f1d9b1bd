#!/bin/sh
# shellcheck disable=SC2016 # for the inner shells
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"

stat_json() { papi_stat --json -o result -e "$FAULTS" "$@"; }
counted() { jq -s '.[-1].summary.events."perf::PAGE-FAULTS".value | round' result; }
await() { timeout 20 sh -c "until $1; do sleep 0.01; done"; }

threads_and_children_are_counted() {
    stat_json -- sh -c 'regions t4 [ 1 ] fork [ 1 ]; regions 1'
    few=$(counted)
    stat_json -- sh -c 'regions t4 [ 2001 ] fork [ 1001 ]; regions 1001'
    faults_are $(($(counted) - few)) 10000 50
    equal "$(faults_in sh result)" "$(counted)"
    holds '.papillon.source == "papi_stat" and .event_definitions[].scope == "process"' result
}

it_agrees_with_perf() {
    perf stat -e page-faults:u true 2>/dev/null || skip "perf does not work here"
    if is_sanitized; then skip "a sanitizer's faults vary"; fi
    command='regions 6000; regions fork [ 4000 ]'
    theirs=$(perf stat -x, -e page-faults:u sh -c "$command" 2>&1 | cut -d, -f1)
    stat_json -- sh -c "$command"
    between "$(counted)" $((theirs * 99 / 100)) $((theirs * 101 / 100))
}

the_default_is_useful_anywhere() {
    echo input | run 0 papi_stat cat
    equal "$(cat out)" input
    has err '^ +[1-9][0-9]+  perf::PAGE-FAULTS'
    has err '[0-9]  CPUs used'
    has err '[0-9]  elapsed \[s\]'
    has err '[0-9]  IPC|Hardware events cannot be counted'
    lacks err 'cannot count'
    PAPI_DISABLE_COMPONENTS=perf_event run 0 papi_stat true
    has err '[0-9]  elapsed'
}

the_exit_status_is_the_commands() {
    run 3 papi_stat sh -c 'exit 3'
    run 139 papi_stat sh -c 'ulimit -c 0; kill -SEGV $$'
    has err elapsed
    echo kept >result
    run 127 papi_stat -o result ./absent
    has err 'cannot run ./absent: No such file'
    run 126 papi_stat -o result ./result
    equal "$(cat result)" kept
}

the_command_inherits_nothing_of_ours() {
    need_no_thread_sanitizer "its runtime's thread takes over a signal"
    probe='ls /proc/self/fd; grep -E "^Sig(Blk|Ign)" /proc/self/status'
    equal "$(papi_stat -o result sh -c "$probe")" "$(sh -c "$probe")"
}

a_signal_reaches_the_command_and_results_follow() {
    env --default-signal=INT papi_stat -o result -r 5 -- sh -c 'touch ready; exec sleep 60' &
    await 'test -e ready'
    kill -"$1" $!
    run "$2" wait $!
    has result PAGE-FAULTS
}

mistakes_stop_it_before_the_command_runs() {
    for options in "-e no::such" "-g nonsense" "-o absent/file" "-r 0" "--json --csv" "-a -p 1" \
        "-p 2147483647" "-r 2 -I 5"; do
        # shellcheck disable=SC2086 # several words
        run 125 papi_stat $options -- touch ran
        has err '^papi_stat: .'
    done
    run 125 papi_stat
    [ ! -e ran ]
    run 0 stat_json -e no::such,io:::rchar true
    equal "$(grep -cE 'cannot count (no::such|io:::rchar): .' err)" 2
    run 125 papi_stat -o /dev/full true
    has err 'No space left'
}

repeats_give_mean_and_spread() {
    stat_json -r 3 -g os -- sh -c 'echo >>runs; regions $(($(wc -l <runs) * 2000))'
    holds '.summary | .runs == 3 and (.events."perf::PAGE-FAULTS".stddev - 2000 | fabs) < 100 and
        (.events."perf::PAGE-FAULTS".value / .times.elapsed.value /
         .metrics."Page-fault rate".value - 1 | fabs) < 1e-9' result
    holds '([.threads[].regions[]."perf::PAGE-FAULTS" | tonumber] | add / 3) ==
        .summary.events."perf::PAGE-FAULTS".value' result
    run 1 papi_stat -r 9 -- sh -c 'echo >>more; [ $(wc -l <more) -lt 3 ]'
    has err 'run 3 failed'
    has err 'mean of 2 runs'
    has err 'PAGE-FAULTS +\+- +[0-9.]+%'
}

intervals_add_up_to_the_total() {
    stat_json -I 5 -- sh -c 'until [ $(wc -l <result) -ge 3 ]; do regions 500; done'
    equal "$(jq -s '[.[:-1][].events[].value] | add' result)" "$(counted)"
    run 0 papi_stat -I 1000 -e "$FAULTS" true
    has err '^ +[0-9.]+ s +[0-9]+  perf::PAGE-FAULTS$'
}

csv_keeps_text_as_text() {
    printf 'event f = %s\nmetric @a, "b" [-] = f / f\n' "$FAULTS" >mine.group
    run 0 papi_stat --csv -o - -g ./mine.group true
    equal "$(head -n 1 out)" "at,kind,name,value,unit,stddev,share"
    has out '^,event,perf::PAGE-FAULTS,[1-9][0-9]*,,,1$'
    has out "^,metric,\"'@a, \"\"b\"\"\",1,'-,,1$"
}

a_running_process_is_counted_with_its_threads() {
    regions 5000 t3 [ 'sh:echo >>ready; until [ -s result ]; do sleep 0.01; done' 2000 ] &
    await '[ "$(cat ready | wc -l)" = 3 ]' 2>/dev/null
    stat_json -I 5 -p $!
    between "$(counted)" 6000 10999
}

all_cpus_are_counted() {
    need_counting machine
    mkfifo go finished
    (cat go && regions 20000 && echo >finished) &
    stat_json -a -- sh -c 'echo >go; cat finished'
    holds '.summary.events[].value >= 20000 and .event_definitions[].scope == "node"' result
    run 0 papi_stat -a true
    has err 'Page-fault rate'
    lacks err 'CPUs used'
}

a_refusal_of_the_defaults_has_their_own_reason() {
    PAPI_DISABLE_COMPONENTS=perf_event run 125 papi_stat -a true
    has err 'cannot count perf::TASK-CLOCK: .*PAPI_DISABLE_COMPONENTS'
}

a_command_that_changes_its_group_has_no_counts() {
    need_root
    cp "$(command -v id)" other && chgrp 65534 other && chmod g+s other
    [ "$(./other -g)" = 65534 ] || skip "set-group-ID has no effect here"
    [ "$(cat /proc/sys/fs/suid_dumpable)" != 1 ] || skip "this kernel counts such commands"
    run 0 papi_stat ./other
    has err 'does not let a command be counted that is set-user-ID'
    has err 'not counted  perf::PAGE-FAULTS'
    has err 'no value  CPUs used'
}

each_rank_has_its_own_output() {
    for rank in 0 1; do PMI_RANK=$rank PMI_SIZE=2 papi_stat -o all.txt true; done
    equal "$(echo all* papi_stat_output/*)" \
        "all.0.txt all.1.txt papi_stat_output/rank_000000.json papi_stat_output/rank_000001.json"
}

energy_is_summed_over_sockets() {
    need_private_mounts
    for socket in 0 1; do
        zone=class/powercap/intel-rapl:$socket
        mkdir -p $zone
        echo package-$socket >$zone/name
        echo 262143328850 >$zone/max_energy_range_uj
        echo 1000000 >$zone/energy_uj
    done
    run 0 in_private_mounts sh -c 'mount --bind class /sys/class && papi_stat --json -o result -g energy \
        sh -c "cd class/powercap; echo 3000000 >intel-rapl:0/energy_uj; echo 6000000 >intel-rapl:1/energy_uj"'
    holds '.summary.metrics."Package energy".value == 7 and
        ([.event_definitions[].scope] == ["node", "node"])' result
}

groups_are_listed() {
    run 0 papi_stat --list-groups
    has out '^topdown +[A-Z]'
    has out '^ +Retiring \[%\]'
}

check threads_and_children_are_counted
check it_agrees_with_perf
check the_default_is_useful_anywhere
check the_exit_status_is_the_commands
check the_command_inherits_nothing_of_ours
check a_signal_reaches_the_command_and_results_follow INT 130
check a_signal_reaches_the_command_and_results_follow TERM 143
check mistakes_stop_it_before_the_command_runs
check repeats_give_mean_and_spread
check intervals_add_up_to_the_total
check csv_keeps_text_as_text
check a_running_process_is_counted_with_its_threads
check all_cpus_are_counted
check a_refusal_of_the_defaults_has_their_own_reason
check a_command_that_changes_its_group_has_no_counts
check each_rank_has_its_own_output
check energy_is_summed_over_sockets
check groups_are_listed
