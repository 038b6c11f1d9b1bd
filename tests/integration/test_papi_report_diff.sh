#!/bin/sh
# How papi_report compares runs.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"
# shellcheck source=../support/merged.sh
. "$SOURCE/tests/support/merged.sh"

runs_are_compared() {
    copy_stored format1
    edit run/rank_000001.json '.threads[].regions."0" |=
        (.PAPI_TOT_INS = "8500" | .real_time_nsec = "4500000000")'
    edit run/rank_000002.json '.threads[].regions."1".name = "save"'
    run 0 papi_report --diff "$STORED/format1" run
    has out '^  main +9000 +13500 +\+50.0% +6900 +11400 +\+65.2%$'
    has out '^  main +5 +4.500 +-10.0% '
    has out '^    write +100 +gone +100$'
    has out '^    save +100 +new +100$'
    run 0 papi_report --diff --json "$STORED/format1" run
    gives 'at("main").metrics.IPC.inclusive' '{"before":2,"after":3,"change":1,"percent":50}'
    run 0 papi_report --diff --csv "$STORED/format1" "$STORED/papi7"
    has out '^[0-9],,main,main,metric,IPC,,inclusive,2,,,,,$'
    has out '^0,,outer,outer,time,Time,s,inclusive,,2,,,,$'
}

# FOLDER FORMULA: a run that counts MINE, which is made of page faults by that formula.
run_defined_as() {
    printf 'EVENT,PART,NOT_DERIVED,%s\nEVENT,MINE,DERIVED_INFIX,%s,PART\n' "$FAULTS" "$2" >mine.csv
    PAPI_USER_EVENTS_FILE=mine.csv PAPI_EVENTS=MINE,$FAULTS PAPI_OUTPUT_DIRECTORY=$1 \
        regions +work 10 -work
}

changed_definitions_are_noted() {
    need_counting
    run_defined_as old '2*N0'
    run_defined_as same '2 * N0'
    run_defined_as new '3*N0'
    holds '.event_definitions | map(.definition) == ["2|N0|*|(perf::PAGE-FAULTS)", null]' old/"$REPORT"
    run 0 papi_report --diff old/papi_hl_output same/papi_hl_output
    lacks err definition
    run 0 papi_report --diff old/papi_hl_output new/papi_hl_output
    has err 'definitions of MINE differ: 2.* before, 3.* after'
    edit same/"$REPORT" 'del(.event_definitions.MINE.definition)'
    run 0 papi_report --diff same/papi_hl_output new/papi_hl_output
    has err 'the run before does not record its definition of MINE'
    jq '.papillon.rank = 1' new/"$REPORT" >old/papi_hl_output/rank_000001.json
    run 0 papi_report old/papi_hl_output
    has err 'MINE is defined as .* in some files and as .* in others'
}

# repeats FOLDER COUNT...: a run for each count.
repeats() {
    folder=$1
    shift
    use_scripted scripted:::GOOD
    for count; do PAPI_OUTPUT_DIRECTORY=$folder/$count regions +a "GOOD:$count" -a; done
}

# The interval is Student's t for 4 degrees of freedom, 2.776, times sqrt(100 / 3 + 100 / 3).
a_change_is_held_against_the_noise() {
    repeats old 990 1000 1010
    repeats near 1010 1020 1030
    repeats far 1090 1100 1110
    run 0 papi_report --diff --json old near
    gives 'at("a").events[].inclusive | [.before, .after, .percent, (.noise * 10 | round), .within_noise]' \
        '[1000,1020,2,227,true]'
    run 0 papi_report --diff -e '*GOOD' --fail-above 1 old/* vs near/*
    has out '\(\+2.0%\)'
    run 3 papi_report --diff -e '*GOOD' --fail-above 9.5% old far
    has err 'GOOD of a grew by 10%, from 1000 to 1100'
    run 0 papi_report --diff -e '*GOOD' --fail-above 10 old far
    run 0 papi_report --diff -e '*GOOD' --fail-above 0 far old
    run 0 papi_report --diff --html old far
    has out '<i class="grew" style="left:50.00%;width:5.00%">'
}

single_runs_have_no_noise() {
    repeats runs 1000 1020
    run 3 papi_report --diff -e '*GOOD' --fail-above 1 runs/1000 runs/1020
    has out 'single runs'
    has out ' \+2.0%$'
}

repeats_of_a_renamed_program_compare_by_their_mean() {
    need_counting
    cp "$(command -v regions)" renamed
    PAPI_OUTPUT_DIRECTORY=old papi_stat -e "$FAULTS" --save -r 4 -- regions 5000
    LD_LIBRARY_PATH=$(echo "$STAGE"/lib*) PAPI_OUTPUT_DIRECTORY=new papi_stat -e "$FAULTS" --save -- ./renamed 5000
    run 0 papi_report --diff --json old new
    holds '.before.runs == 4 and (.regions | length) == 1 and (.regions[0].events[].inclusive.percent | fabs) < 5' out
}

a_run_that_lacks_ranks_has_no_change() {
    copy_stored format1
    rm run/rank_000002.json
    run 1 papi_report --diff --json -e PAPI_TOT_INS --fail-above 5 "$STORED/format1" run
    gives 'at("main").events[].inclusive | [.change, .percent]' '[null,null]'
    has err 'lacks ranks, so no change is given'
    has err 'cannot judge PAPI_TOT_INS'
}

check runs_are_compared
check changed_definitions_are_noted
check a_change_is_held_against_the_noise
check single_runs_have_no_noise
check repeats_of_a_renamed_program_compare_by_their_mean
check a_run_that_lacks_ranks_has_no_change
