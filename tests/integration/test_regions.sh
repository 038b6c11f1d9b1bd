#!/bin/sh
# shellcheck disable=SC2016,SC2035 # jq's variables; ?NAME is no pattern here
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"
set -f
export PAPI_EVENTS="$FAULTS"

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
    need_no_thread_sanitizer "it takes a sequence lock for a race"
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

# Each read is of the outermost region, past all the others and the work hidden in them.
deep_reads_of_an_outer_region_are_exact() {
    run 0 regions +outer x300 [ +f% 1 ?outer ] ?f1 =0 -outer
    holds '.threads."0".regions."0"."perf::PAGE-FAULTS" | length == 301'
    faults_are "$(jq -r '.threads."0".regions."0"."perf::PAGE-FAULTS".read_300' "$REPORT")" 300
    run 0 regions +f 10 +f 20 +g ?f -g -f ?f -f
    is_sanitized || holds '[.threads."0".regions[]."perf::PAGE-FAULTS".read_1?] == ["30", "20"]'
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

# ---- Timelines ----

a_timeline_has_each_visit() {
    PAPI_HL_TIMELINE=1 run 0 regions +all x3000 [ +a 1 -a ] +b 200 -b -all
    faults_are "$(faults_in all)" 3200
    holds '.threads."0".timeline | .resolution_nsec == 0 and (.visits | length) == 3002 and
        (.visits | last as $all | $all.region == 0 and all(.start >= $all.start and
            .start + .length <= $all.start + $all.length)) and
        (.visits[:3001] | map(.start) | . == sort)'
    holds '.papillon as $run | (.threads[].timeline.visits | last | .start + .length) / 1e9 <=
        $run.written - $run.began + 0.001'
    faults_are "$(jq '.threads[].timeline.visits[] | select(.region == 2).values[]' "$REPORT")" 200
}

a_long_timeline_gets_coarser() {
    use_scripted scripted:::WORK
    PAPI_HL_TIMELINE=on run 0 regions WORK:0 +all +a -a +b -b peak x300000 [ +a -a +b -b ] +a WORK:9 -a \
        peak -all
    is_sanitized || between $(($(tail -n 1 out) - $(head -n 1 out))) 0 5000
    holds '.threads."0".timeline | .resolution_nsec > 0 and (.visits | length | . > 100 and . < 60000) and
        (.visits | group_by(.region) | map([(map(.count // 1) | add), (map(.values[]) | add)])) ==
        [[1, 9], [300002, 9], [300001, 0]]'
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

extremes_combine_over_visits_and_inner_regions() {
    use_scripted scripted:::HIGHEST,scripted:::LOWEST
    run 0 regions see:999 +all see:5 +a see:7 see:-3 -a +idle -idle +a see:2 +b see:40 ?all -b -a \
        see:6 +a see:1 -a -all see:-999 +after see:4 -after
    equal "$(cat err)" ""
    equal "$(jq -c '[.threads[].regions[] | [.name, (."scripted:::LOWEST", ."scripted:::HIGHEST" |
        .region_value? // .)]]' "$REPORT")" \
        '[["all","-3","40"],["a","-3","40"],["idle",null,null],["b","40","40"],["after","4","4"]]'
    holds '.threads."0".regions."0"."scripted:::HIGHEST".read_1 == "40" and
        [.event_definitions[] | .type, .combine] == ["instant", "maximum", "instant", "minimum"]'
}

# Awk plays the same seeded visits on a stack.
random_nests_have_true_extremes() {
    use_scripted scripted:::HIGHEST
    awk 'function leave() { print "-" name[depth--] }
        BEGIN { srand(15)
            for (i = 0; i < 600; i++) {
                step = rand()
                if (step < 0.3 && depth < 5) {
                    name[++depth] = "r" int(rand() * 3); path[depth] = path[depth - 1] "/" name[depth]
                    print "+" name[depth]
                } else if (step < 0.6 && depth) leave()
                else if (step < 0.7 && depth) print "?" name[1]
                else {
                    value = int(rand() * 2000) - 1000; print "see:" value
                    for (d = 1; d <= depth; d++)
                        if (!(path[d] in most) || value > most[path[d]]) most[path[d]] = value
                }
            }
            while (depth) leave()
            for (each in most) print each, most[each] >"expected" }' >words
    run 0 xargs -a words regions
    jq -r '.threads[].regions | . as $all | def path_of: ($all[.parent_region_id] | if . then path_of
        else "" end) + "/" + .name; .[] | (."scripted:::HIGHEST" | .region_value? // .) as $most |
        select($most) | "\(path_of) \($most)"' "$REPORT" | sort >got
    equal "$(cat got)" "$(sort expected)"
}

a_plugins_mean_is_given_only_for_one_interval() {
    use_scripted scripted:::MEAN,scripted:::HIGHEST=delta
    run 0 regions +outer see:1 +once see:10 see:20 -once x2 [ +twice see:5 -twice ] -outer
    holds '[.threads[].regions[]."scripted:::MEAN"] == [null, "15", null]'
    has err 'MEAN is a mean or a ratio.*count its numerator and denominator'
    has err 'cannot count scripted:::HIGHEST: .*leave `=delta` out'
    PAPI_HL_EACH_VISIT=1 regions +a see:5 -a +a see:7 -a
    equal "$(field a scripted:::MEAN)" "5 7"
}

# The level is 0 at each edge of `hot`, so only the samples in between can see it.
a_level_has_its_mean_and_peak() {
    need_no_thread_sanitizer "the scripted level changes while it is sampled"
    use_scripted ""
    printf '%s\n' 'event level = scripted:::LEVEL' 'metric Twice = 2 * level' >level.group
    PAPI_GROUPS=./level.group PAPI_HL_CHECKPOINT=0 run 0 regions +all +hot LEVEL:100 sleep:600 \
        LEVEL:-100 -hot LEVEL:7 +steady -steady -all
    equal "$(field hot scripted:::LEVEL)" 0
    holds '.threads."0".details | map_values(.levels."scripted:::LEVEL") as $got |
        $got."0".peak == 100 and $got."1".peak == 100 and $got."1".mean >= 49 and $got."1".mean < 100 and
        $got."2" == {mean: 7, peak: 7} and ."1".metrics.Twice == 2 * $got."1".mean'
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
check deep_reads_of_an_outer_region_are_exact
check times_are_nanoseconds
check counting_resumes_after_stop_and_shutdown
check a_timeline_has_each_visit
check a_long_timeline_gets_coarser
check a_bad_event_is_named_once
check lists_may_be_typed_loosely
check the_default_is_useful_anywhere
check none_switches_regions_off
check each_kind_of_value_is_right
check extremes_combine_over_visits_and_inner_regions
check random_nests_have_true_extremes
check a_plugins_mean_is_given_only_for_one_interval
check a_level_has_its_mean_and_peak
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
