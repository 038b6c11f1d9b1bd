#!/bin/sh
# shellcheck disable=SC2016,SC2035 # jq's variables; ?NAME is no pattern here
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"
set -f
export PAPI_EVENTS="$FAULTS"

# Each record as PATH*VISITS.
paths() {
    jq -r '[.threads[].regions | . as $all | def path_of: if .parent_region_id == "-1" then .name
        else ($all[.parent_region_id] | path_of) + "/" + .name end;
        .[] | path_of + "*" + .region_count] | join(" ")' "$REPORT"
}

use_scripted() {
    echo "components: [{name: scripted, library: $BUILD/obj/tests/plugins/scripted.so}]" >scripted.yaml
    export PAPI_MANIFEST_PATH="$PWD/scripted.yaml" PAPI_EVENTS="$1"
}

# ---- Counts ----

visits_add_up_by_call_path() {
    run 0 regions +main =0 7 x50 [ +a 10 +b 1 -b -a =0 +b 100 -b ] -main
    equal "$(paths)" "main*1 main/a*50 main/a/b*50 main/b*50"
    faults_are "$(faults_in main)" 5557
    faults_are "$(faults_in a)" 550
    faults_are "$(faults_in b | cut -d' ' -f2)" 5000
    equal "$(cat out err)" ""
}

bookkeeping_is_not_counted() {
    export PAPI_EVENTS="$1" PAPI_HL_EACH_VISIT="$2"
    run 0 regions +all +loop x2000 [ +r% ?r% ?loop -r% ] -typo 3 -loop 4 -all
    faults_are "$(faults_in all)" 7
    holds '[.threads[].regions[]] | length == 2002'
}

a_million_visits_take_no_memory() {
    use_scripted scripted:::WORK # which takes no system calls
    run 0 regions +a -a peak x1000000 [ +a -a ] peak
    between $(($(tail -n 1 out) - $(head -n 1 out))) 0 1023
    equal "$(paths)" "a*1000001"
}

each_visit_can_have_its_record() {
    PAPI_HL_EACH_VISIT=1 regions +a 1 +b -b -a +a 200 -a
    equal "$(paths)" "a*1 a/b*1 a*1"
    faults_are "$(faults_in a | cut -d' ' -f2)" 200
}

recursion_goes_deep() {
    run 0 regions x3000 [ +f 1 ] x3000 [ -f =0 ]
    holds '.threads."0".regions | length == 3000 and ."2999".parent_region_id == "2998"'
    is_sanitized || equal "$(faults_in f)" "$(seq -s ' ' 3000 -1 1)"
}

threads_count_their_own_work() {
    run 0 regions +main t8 [ x20 [ +work 50 -work ] ] -main
    holds '.threads | length == 9'
    counts=$(faults_in work)
    for faults in ${counts:?}; do faults_are "$faults" 1000; done
}

a_thread_may_still_run_at_exit() {
    case $CFLAGS in *-fsanitize=thread*) skip "the report reads that thread's totals unlocked" ;; esac
    run 0 regions +main -main t2 [ x100000000 [ +r% ?r% -r% exit:300 ] ]
    holds '.threads."0".regions."0".name == "main" and ([.threads[].regions[]] | length > 300)'
}

ended_threads_keep_no_descriptors() {
    run 0 prlimit --nofile=32 regions x100 [ t1 [ +a 1 -a ] ]
    equal "$(cat err)" ""
    holds '[.threads[].regions[]."perf::PAGE-FAULTS" | tonumber] | length == 100'
}

reads_give_the_counts_so_far() {
    run 0 regions x2 [ +a 200 ?a =0 +b 300 ?a -b 400 -a ] +a 1000 ?a
    jq -r '.threads."0".regions."0"."perf::PAGE-FAULTS" | "\(.read_1) \(.read_2) \(.region_value)"' \
        "$REPORT" >counts
    read -r first second whole <counts
    faults_are "$first" 400 && faults_are "$second" 1000 && faults_are "$whole" 1800
}

times_are_nanoseconds() {
    began=$(date +%s%N)
    run 0 regions +a spin:30 -a
    between "$(field a real_time_nsec)" 29000000 $(($(date +%s%N) - began))
}

counting_resumes_after_stop_and_shutdown() {
    run 0 regions stop =-7 +a 200 -a stop =0 stop =-7 +a 200 -a +lost shutdown -lost =-14 \
        x2 [ +a 100 -a ] shutdown +a =0 -a =0
    equal "$(paths)" "a*5"
    faults_are "$(faults_in a)" 600
    has err '"lost" was still open at PAPI_shutdown'
}

# ---- Events ----

a_bad_event_is_named_once() {
    PAPI_EVENTS="perf::PAGE-FAULT,$FAULTS" run 0 regions t4 [ +a 5 -a =0 ]
    equal "$(grep -c 'cannot count perf::PAGE-FAULT: .' err)" 1
    holds '(.event_definitions | keys) == ["perf::PAGE-FAULTS"] and (.papillon.problems | length) == 1'
}

lists_may_be_typed_loosely() {
    PAPI_EVENTS=$(printf '" %s = Delta ;\tperf::TASK-CLOCK =INSTANT perf::MINOR-FAULTS,,%s"\r' $FAULTS $FAULTS)
    run 0 regions +a -a
    equal "$(cat err)" ""
    equal "$(jq -r '[.event_definitions[].type] | join(" ")' "$REPORT")" "delta instant delta"
}

the_default_is_useful_anywhere() {
    unset PAPI_EVENTS
    run 0 regions +a spin:2 -a
    equal "$(cat err)" ""
    holds '.cpu_info != "" and (.min_cpu_rate_mhz | tonumber) > 0'
    holds '.threads."0".details."0".metrics | (.IPC // ."CPUs used") > 0'
}

none_switches_regions_off() {
    for word in NONE '" none",'; do PAPI_EVENTS=$word run 0 regions +a =0 -a =0; done
    [ ! -e papi_hl_output ]
}

each_kind_of_value_is_right() {
    use_scripted "scripted:::LEVEL,$FAULTS,scripted:::REAL,scripted:::GOOD_PERC"
    run 0 regions WORK:0 +all +a WORK:100 GOOD:10 LEVEL:5 REAL:3 -a +b WORK:1000 GOOD:900 -b \
        +a WORK:300 GOOD:90 LEVEL:2 REAL:3 -a -all
    equal "$(cat err)" ""
    equal "$(field a scripted:::LEVEL) $(field a scripted:::WORK)" "7 400"
    holds '.threads."0".details | ."1".values."scripted:::REAL" == "1.5" and
        ."1".metrics."scripted:::GOOD_PERC" == 25 and ."2".metrics."scripted:::GOOD_PERC" == 90'
    holds '.event_definitions."scripted:::WORK" | .scale == 0.5 and .unit == "kB"'
}

reading_the_nodes_files_is_no_io_of_a_region() {
    [ -r /proc/self/io ] || skip "the kernel keeps no I/O accounts"
    PAPI_EVENTS=io:::rchar,net:::lo:rx:bytes run 0 regions +a -a
    equal "$(cat err)" ""
    equal "$(field a io:::rchar)" 0
}

formulas_are_evaluated_for_each_region() {
    use_scripted scripted:::WASTE,RATIO,TWICE,RATE
    printf 'EVENT,%s,scripted:::WORK,scripted:::GOOD\n' RATIO,DERIVED_INFIX,N0/N1 RATE,DERIVED_PS \
        'TWICE,DERIVED_INFIX,2*(N0-N1)' >events.csv
    PAPI_USER_EVENTS_FILE=events.csv run 0 regions GOOD:0 +early GOOD:500 -early \
        +a WORK:100 GOOD:10 -a +a WORK:200 GOOD:90 -a
    equal "$(cat err)$(field a scripted:::WASTE) $(field a TWICE)" "200 400"
    holds '.threads."0".details."1".metrics as $got | $got.RATIO == 3 and
        ($got.RATE * 3e-6 / (.max_cpu_rate_mhz | tonumber) - 1 | fabs) < 0.001'
}

shared_counters_are_scaled_for_each_region() {
    use_scripted scripted:::WORK
    PAPI_MULTIPLEX=1 run 0 regions +whole WORK:9000,100,100 -whole +half WORK:50,100,50 -half \
        +never WORK:0,100,0 -never +whole WORK:1,100,100 -whole
    equal "$(field whole scripted:::WORK) $(field half scripted:::WORK)" "9001 100"
    holds '.threads."0" | (.regions."2" | has("scripted:::WORK") | not) and .details."0" == null and
        (.details."1".shares[] * 100 | round) == 50 and .details."2".shares[] == 0'
}

a_failing_component_leaves_the_others() {
    use_scripted "$1"
    run 0 regions WORK:0 +before WORK:4 -before +during WORK:4 BROKEN:1 -during =0 +after 200 -after
    equal "$(grep -c 'a read of scripted failed, .*: the device is gone' err)" 1
    holds '[.threads[].regions[]."scripted:::WORK"] == ["4", null, null]'
    case $1 in *FAULTS*) faults_are "$(faults_in after)" 200 ;; esac
}

a_component_counts_again_after_a_failed_read() {
    use_scripted scripted:::WORK,scripted:::BROKEN
    run 0 regions WORK:0 +during WORK:4 BROKEN:1 -during BROKEN:-1 +after WORK:5 -after
    holds '[.threads[].regions[]."scripted:::WORK"] == [null, "5"]'
}

memory_traffic_is_counted_on_the_stand_in() {
    standin=$SOURCE/tests/support/standin-pmu
    "$standin" true >why || { [ $? = 77 ] && skip "$(cat why)"; }
    PAPI_GROUPS=memory run 0 "$standin" \
        taskset -c "$(sed -n 's/^Cpus_allowed_list:[^0-9]*\([0-9]*\).*/\1/p' /proc/self/status)" \
        regions x3 [ +triad lines:1000 -triad ]
    equal "$(cat err)" ""
    holds '.threads."0".details."0".metrics."Memory traffic" >= 0.384'
}

groups_sum_matching_events() {
    use_scripted ""
    printf '%s\n' 'event sum = no::such' 'event sum = scripted:::*O*K' 'event gone = no::such' \
        'optional quiet = no::other' 'metric Half [kB] = sum' 'metric Lost = gone' >'my own.group'
    PAPI_GROUPS="./my own.group , nonsense os" run 0 regions +a WORK:7 -a
    holds '.threads."0".details."0".metrics | .Half == 3.5 and .Lost == null and has("CPUs used")'
    has err 'no group is named "nonsense"'
    equal "$(grep -c 'cannot count no::' err)" 1
}

# ---- Mistakes and names ----

mistakes_lose_nothing_sound() {
    run 0 regions -early =-14 +a -unknown =-1 ?unknown =-1 +NULL =-1 -NULL =-1 +b 200 -a =-1 -b =-1 \
        +open +c 300 -c t1 [ +left ]
    equal "$(paths)" "a*1 c*1"
    faults_are "$(faults_in a)" 200
    faults_are "$(faults_in c)" 300
    for words in 'end was called for "early"' 'read was called for "unknown"' 'null pointer' \
        '"b" was still open at the end of "a"' '"open" was never ended' '"left" .* thread ended'; do
        has err "^PAPI-HL: .*$words"
    done
    equal "$(jq '.papillon.problems | length' "$REPORT")" "$(wc -l <err)"
}

a_misspelt_end_in_a_loop_is_said_once() {
    use_scripted scripted:::WORK
    run 0 regions +sound -sound x100010 [ +step -Step ]
    equal "$(paths)" "sound*1"
    has err 'deeper than 100000 levels'
    equal "$(wc -l <err)" 3
}

threads_share_a_short_list_of_problems() {
    run 0 regions t4 [ +a x150 [ -typo% ] -a ]
    equal "$(wc -l <err)" 101
    holds '.papillon.problems | length == 101 and (map(.count) | add) == 600'
}

any_name_comes_back() {
    for name in '' 'a "b" \c/' "$(printf 'tab\tline\nbell\007')" 'größe 測 🦋' '</script>'; do
        run 0 regions "+$name" "-$name"
        equal "$(jq -r '.threads[].regions[].name' "$REPORT")" "$name"
    done
    name=$(printf 'caf\351 \355\240\200 \300\200 \360')
    run 0 regions "+$name" "-$name"
    holds '.threads[].regions[].name == "caf\u00e9 \u00ed\u00a0\u0080 \u00c0\u0080 \u00f0"'
}

numbers_ignore_the_locale() {
    need_command localedef
    printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n' >source
    localedef -c -i ./source "$PWD/comma" >/dev/null 2>&1 || [ -d comma ] || skip "no locales"
    use_scripted scripted:::REAL,scripted:::WORK
    run 0 env -u LC_ALL LANG=C LOCPATH="$PWD" LC_NUMERIC=comma regions locale +a REAL:1 -a
    holds '.threads."0".details."0".values[] == "0.25" and .event_definitions."scripted:::WORK".scale == 0.5'
}

check visits_add_up_by_call_path
check bookkeeping_is_not_counted "$FAULTS" 0
check bookkeeping_is_not_counted "$FAULTS,io:::rchar" 1
check a_million_visits_take_no_memory
check each_visit_can_have_its_record
check recursion_goes_deep
check threads_count_their_own_work
check a_thread_may_still_run_at_exit
check ended_threads_keep_no_descriptors
check reads_give_the_counts_so_far
check times_are_nanoseconds
check counting_resumes_after_stop_and_shutdown
check a_bad_event_is_named_once
check lists_may_be_typed_loosely
check the_default_is_useful_anywhere
check none_switches_regions_off
check each_kind_of_value_is_right
check reading_the_nodes_files_is_no_io_of_a_region
check formulas_are_evaluated_for_each_region
check shared_counters_are_scaled_for_each_region
check a_failing_component_leaves_the_others scripted:::WORK,scripted:::BROKEN
check a_failing_component_leaves_the_others "scripted:::WORK,scripted:::BROKEN,$FAULTS"
check a_component_counts_again_after_a_failed_read
check memory_traffic_is_counted_on_the_stand_in
check groups_sum_matching_events
check mistakes_lose_nothing_sound
check a_misspelt_end_in_a_loop_is_said_once
check threads_share_a_short_list_of_problems
check any_name_comes_back
check numbers_ignore_the_locale
