#!/bin/sh
# What people type for perf stat works for papi_stat.
# shellcheck disable=SC2016 # for the inner shells
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"

# fields FIELD EVENTS [OPTION...]: that field of each line of -x, on one line.
fields() {
    wanted=$1 events=$2
    shift 2
    run 0 papi_stat -x';' -o - -e "$events" "$@" -- regions 2000
    cut -d';' -f"$wanted" out | xargs
}

braces_names_and_times_are_taken() {
    list='{page-faults,minor-faults/name=minor/}:u,task-clock,duration_time,user_time,system_time'
    equal "$(fields 3 "$list")" "page-faults:u minor task-clock duration_time user_time system_time"
    equal "$(cat err)$(cut -d';' -f2 out | xargs)" "msec ns ns ns"
    # shellcheck disable=SC2046 # a number for each event
    set -- $(cut -d';' -f1 out)
    faults_are "$1" 2100 100
    between "$2" $(($1 - 20)) "$1"
    between $(($5 + $6)) 1 $((2 * $4))
}

its_lines_have_perfs_fields() {
    perf stat -e page-faults:u true 2>/dev/null || skip "perf does not work here"
    for options in '' '-r 2' '-I 1000'; do
        # shellcheck disable=SC2086 # several words
        perf stat -x, $options -e page-faults:u true 2>theirs
        # shellcheck disable=SC2086
        papi_stat -x, $options -e page-faults:u true 2>ours
        shape='s/^ +//; s/[0-9]+/0/g'
        equal "$(sed -E "$shape" ours)" "$(grep -v '^#' theirs | sed -E "$shape")"
    done
}

each_modifier_counts_or_is_refused_by_name() {
    for modifier in u H uH I D S W e; do
        faults_are "$(fields 1 page-faults:$modifier)" 2100 100
    done
    equal "$(fields 1 page-faults:b,page-faults:Q,duration_time | cut -c1-31)" "<not supported> <not supported>"
    has err 'modifier `b`'
    has err '`Q` is not a valid modifier'
}

mistaken_braces_are_named() {
    run 0 papi_stat -e '{a,{b}},{},page-faults,{c' true
    has err 'braces do not nest'
    has err 'braces are empty'
    has err 'closing brace is missing'
    has err '[0-9]  page-faults'
}

a_pasted_list_works() {
    equal "$(fields 3 "$(printf 'page\342\200\221faults,\302\240minor-faults\r')")" "page-faults minor-faults"
    run 0 papi_stat -g "$(printf '\302\240os\302\240')" true
    has err 'CPUs used'
}

several_processes_are_counted() {
    go='sh:touch ready$$; until [ -e go ]; do sleep 0.01; done'
    regions "$go" 20000 sh:'touch one' &
    first=$!
    regions "$go" 40000 sh:'touch other' &
    timeout 20 sh -c 'until [ $(ls | grep -c ready) = 2 ]; do sleep 0.01; done'
    run 0 papi_stat -x, -o - -e page-faults -p $first -p "$!,$first" -- \
        sh -c 'touch go; until [ -e one ] && [ -e other ]; do sleep 0.01; done'
    faults_are "$(cut -d, -f1 out)" 62000 2000
}

cpus_are_counted_apart() {
    need_counting machine
    cpu=$(taskset -cp $$ | sed 's/.*[ ,-]//')
    run 0 papi_stat --json -o result -a --per-cpu -e page-faults -- taskset -c "$cpu" regions 20000
    holds ".summary | .cpus.\"$cpu\".events[].value >= 20000 and ([.cpus[].events[].value] | add) == .events[].value" result
    run 0 papi_stat -x, -o - -C "$cpu" -A -e page-faults true
    has out "^CPU$cpu,[0-9]+,,page-faults,"
    run 125 papi_stat -C 4000 true
    has err 'CPU 4000 is absent or offline'
}

check braces_names_and_times_are_taken
check its_lines_have_perfs_fields
check each_modifier_counts_or_is_refused_by_name
check mistaken_braces_are_named
check a_pasted_list_works
check several_processes_are_counted
check cpus_are_counted_apart
