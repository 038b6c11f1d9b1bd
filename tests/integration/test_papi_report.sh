#!/bin/sh
# What papi_report computes. test_papi_report_output.sh has how it shows it.
# shellcheck disable=SC2016 # jq's variables, and the inner shells'
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"
# shellcheck source=../support/merged.sh
. "$SOURCE/tests/support/merged.sh"

# ---- Stored reports ----

format_1_still_opens() {
    run 0 papi_report --json "$STORED/format1"
    gives '[.files, .nodes, .ranks, .threads, [.regions[].path]]' \
        '[4,2,3,5,["main","main/work","main/write"]]'
    gives 'at("main").events.PAPI_TOT_INS | [.inclusive.total, .exclusive.total]' '[9000,6900]'
    gives 'at("main").events.PAPI_TOT_INS.inclusive | [.threads, .ranks | spread]' \
        '[[5,1000,1800,4000,122,1],[3,1000,3000,5000,67,1]]'
    gives 'at("main/work") | [.visits.inclusive.total, .time.inclusive.total]' '[10,5]'
    gives 'at("main").time | [.inclusive.total, .exclusive.total, (.inclusive.ranks | spread)]' \
        '[15,9,[3,3,4,5,25,1]]'
    has err 'note: region "io" was never ended$'
}

ratios_come_from_summed_counts() {
    run 0 papi_report --json "$STORED/format1"
    gives 'at("main").metrics.IPC | [.inclusive.total, .exclusive.total * 3100 | round]' '[2,6900]'
    gives 'at("main").metrics.IPC.inclusive.threads | [.mean, .max]' '[null,4]'
    gives 'at("main/work").metrics.IPC.inclusive | [.total, .share, .ranks.min, .ranks.max]' \
        '[5,0.5,3,7]'
}

shared_counters_count_once() {
    run 0 papi_report --json "$STORED/format1"
    gives 'at("main").events."io:::rchar" | [.inclusive.total, .exclusive.total]' '[225,95]'
    # Node a has two sockets and b one: 500 J and 150 J, in 5 s.
    gives 'at("main").metrics."Package power".inclusive.total' 130
    gives 'at("main").events | with_entries(select(.key | test("PACKAGE"))) |
        map(.inclusive | [.total / 1e9, .partial, .nodes.count, .nodes.max_at])' \
        '[[400,null,2,"a"],[250,true,1,"a"]]'
}

levels_are_never_summed() {
    run 0 papi_report --json "$STORED/format1"
    gives 'at("main").events.heat | [.inclusive.total, .exclusive, (.inclusive.nodes | spread)]' \
        '[null,null,[2,40,51,62,null,"a"]]'
    run 0 papi_report --json --rank 0 "$STORED/format1"
    gives 'at("main/work").events.heat.inclusive.nodes.max' 50
    run 0 papi_report -e heat --rank 2 "$STORED/format1"
    has out '^ +write +42$'
}

a_gap_gives_no_ratio() {
    copy_stored format1
    edit run/rank_000002.json 'del(.threads[].regions."0".PAPI_TOT_CYC) |
        .threads[].details."0".unfinished = 1'
    run 0 papi_report --json run
    gives 'at("main") | [(.events.PAPI_TOT_CYC.inclusive | .total, .partial),
        (.metrics.IPC.inclusive | .total, .ranks.count)]' '[3000,true,null,2]'
    gives 'at("main").time.exclusive | [.total, .partial]' '[7,true]'
    run 0 papi_report run
    has out '^ +main +3000\* '
    has out '^\* Partial'
    has out '^ +work +~400 '
}

papis_layout_is_read() {
    run 0 papi_report --json "$STORED/papi7"
    gives 'at("outer").events."perf::PAGE-FAULTS" | [.inclusive.total, .exclusive.total]' '[1500,300]'
    gives 'at("outer/inner") | [.visits.inclusive.total,
        (.events."perf::MINOR-FAULTS".inclusive | .total, .ranks.min, .ranks.max)]' '[4,null,400,800]'
    gives 'at("outer").metrics | map_values(.inclusive.total)' \
        '{"Package energy":null,"Package power":null,"Page-fault rate":750}'
    has err 'PACKAGE0 counts a whole node.*--ranks-per-node'
    for pair in 1:300 2:200; do
        run 0 papi_report --json --ranks-per-node "${pair%:*}" "$STORED/papi7"
        gives 'at("outer").metrics."Package energy".inclusive.total' "${pair#*:}"
    done
}

sums_that_could_mislead_have_notes() {
    export PAPI_EVENTS="$FAULTS"
    regions +main +work -work +both -both t3 [ +work -work +both -both ] -main +both -both \
        fork [ +child -child ]
    run 0 papi_report --json
    gives '.notes | map(select(startswith("visits to") | not) | split(" in one thread")[0])' \
        '["\"work\" is inside \"main\"","2 processes are added up as 1 rank"]'
    copy_stored papi7
    run 0 papi_report run
    lacks err gaps
    mv run/rank_000001.json run/rank_703988.json
    run 0 papi_report run
    has err "ranks of PAPI's files have gaps"
}

papi_6s_layout_is_read() {
    mkdir papi_hl_output
    for rank in 0 1; do
        echo '{"cpu in mhz": "2000", "threads": [{"id": "77", "regions": [{"sweep": {"region_count": "2",
            "cycles": "8000000", "perf::PAGE-FAULTS": "'$((1200 + 2200 * rank))'"}}]}]}' >papi_hl_output/rank_000$rank
    done
    run 0 papi_report --json
    gives 'at("sweep") | [.visits, .time, .events[] | .inclusive.total]' '[4,0.008,4600]'
    gives 'at("sweep").time.exclusive.total' null
    has err 'PAPI 6 did not record'
}

# Ranks 0 and 1 share a node and one of its two devices, which they number differently.
each_device_counts_once() {
    mkdir run
    for seen in '0 {"A": 10, "B": 20}' '1 {"B": 20}' '2 {"C": 5}'; do
        jq -n --argjson rank "${seen%% *}" --argjson seen "${seen#* }" '
            ($seen | to_entries | to_entries | map({name: "gpu\(.key)", device: .value.key, value: .value.value})) as $all |
            {papillon: {format: 1, run: "r", host: (if $rank < 2 then "a" else "b" end), pid: $rank, rank: $rank,
                ranks: 3, metrics: [{name: "Sum", formula: "e", variables: {e: $all | map(.name)}}]},
             event_definitions: ($all | map({key: .name, value: {type: "delta", scope: "node", device}}) | from_entries),
             threads: {"0": {regions: {"0": ({name: "r", parent_region_id: "-1", real_time_nsec: "5"} +
                ($all | map({key: .name, value: "\(.value)"}) | from_entries))}}}}' >"run/rank_00000${seen%% *}.json"
    done
    run 0 papi_report --json --by node run
    gives 'at("r") | [.metrics.Sum.inclusive.total, (.by[] | .node, .metrics.Sum.inclusive)]' '[35,"a",30,"b",5]'
}

a_levels_mean_goes_into_metrics() {
    use_scripted scripted:::LEVEL
    regions LEVEL:40 +a -a +b -b
    edit "$REPORT" '.threads[].details."0".levels[] = {mean: 30, peak: 50}'
    printf 'event l = scripted:::LEVEL\nmetric Twice = 2 * l\n' >twice.group
    run 0 papi_report --json -g ./twice.group
    gives 'at("a") | [(.events[].inclusive | .level, .peak), .metrics.Twice.inclusive.total]' '[30,50,60]'
}

regions_merge_by_name() {
    use_scripted scripted:::GOOD
    regions +main +work GOOD:1 +work GOOD:2 -work -work t1 [ +work GOOD:4 -work ] -main
    run 0 papi_report --flat --json
    gives '[.regions[].path]' '["main","work"]'
    gives 'at("work") | [.visits.inclusive.total, (.events[] | .inclusive.total, .exclusive.total)]' '[3,7,7]'
    lacks err 'is inside'
}

there_is_a_row_for_each_thread_rank_or_node() {
    for case in 'thread [[0,0,1000],[0,1,2000],[1,0,4000],[1,0,1000],[2,0,1000]]' \
        'Ranks [[0,null,3000],[1,null,5000],[2,null,1000]]' 'node [["a",null,8000],["b",null,1000]]'; do
        run 0 papi_report --json --by "${case% *}" "$STORED/format1"
        gives '[at("main").by[] | [.rank // .node, .thread, .events.PAPI_TOT_INS.inclusive]]' "${case#* }"
    done
}

groups_can_be_added_later() {
    printf 'event i = PAPI_TOT_INS\nevent c = papi_tot_cyc\nmetric CPI = c / i\n' >cpi.group
    run 0 papi_report --json -g ./cpi.group "$STORED/format1"
    gives 'at("main").metrics | [.CPI, .IPC | .inclusive.total]' '[0.5,2]'
    run 1 papi_report -g nonesuch "$STORED/format1"
    has err nonesuch
}

# jq adds up the same random records by itself.
random_runs_add_up() {
    mkdir run
    awk -v seed="$1" -f "$SOURCE/tests/support/random_run.awk"
    jq -sc '[.[] | .papillon as $from | .threads | to_entries[] | .key as $thread |
        .value.regions as $all | def path_of: if .parent_region_id == "-1" then .name
            else ($all[.parent_region_id] | path_of) + "/" + .name end;
        [$all | to_entries[] | .key as $id | .value | {path: path_of, time: .real_time_nsec, own, node,
            inner: ([$all[] | select(.parent_region_id == $id).own] | add // 0)}] |
        group_by(.path)[] | {path: .[0].path, rank: $from.rank, host: $from.host} +
            ({time: map(.time), own: map(.own), inner: map(.inner), node: map(.node)} | map_values(add))] |
        group_by(.path) | map([.[0].path, (map(.own) | add, min), (map(.own - .inner) | add),
            (group_by(.rank) | map(map(.own) | add) | max),
            (group_by(.host) | map(max_by(.time).node) | add)])' run/* >expected
    run 0 papi_report --json run
    gives '.regions | sort_by(.path) | map([.path, (.events | (.own | .inclusive.total,
        .inclusive.threads.min, .exclusive.total, .inclusive.ranks.max), .node.inclusive.total)])' \
        "$(cat expected)"
}

large_sums_keep_every_digit() {
    copy_stored papi7
    for file in run/*; do edit "$file" '.threads[].regions[]."perf::PAGE-FAULTS" = "4503599627370497"'; done
    edit run/rank_000001.json '.threads."1" = .threads."0"'
    run 0 papi_report --csv run
    has out ',outer,event,perf::PAGE-FAULTS,,inclusive,13510798882111491,'
}

deep_recursion_is_reported() {
    awk 'BEGIN {
        printf "{\"event_definitions\": {}, \"threads\": {\"0\": {\"regions\": {"
        for (i = 0; i < 100000; i++)
            printf "%s\"%d\": {\"name\": \"r\", \"parent_region_id\": %d, \"real_time_nsec\": %d}",
                i ? "," : "", i, i - 1, 100000 - i
        print "}}}}"
    }' >deep.json
    papi_report -e time deep.json | tail -n 1 >out
    has out '^ +\[100000\] r +1e-09 '
}

# ---- Bad input ----

is_skipped() {
    run 1 papi_report --json run
    has err "skipped run/rank_000002.json: .*$1"
    gives '[(.skipped | keys), at("main").events.PAPI_TOT_INS.inclusive.total, .nodes]' \
        '[["run/rank_000002.json"],8000,1]'
    has err 'only 2 of 3 ranks'
}

damaged_files_are_named_and_skipped() {
    copy_stored format1
    bad=run/rank_000002.json good=$STORED/format1/rank_000002.json
    while IFS=: read -r reason change; do
        jq "$change" "$good" >$bad
        is_skipped "$reason"
    done <<'END'
not a report:[.]
newer papi_report:.papillon.format = 2
rank or ranks:.papillon.rank = 0.5
metric 1:.papillon.metrics[0].variables.cycles = ["other"]
another type:.event_definitions.heat.type = "delta"
valid type:.event_definitions.heat.scope = "rack"
scope or scale:.event_definitions.heat.scale = null
region 1.*PAPI_TOT_INS:.threads[].regions."1".PAPI_TOT_INS = "1,000"
region 1.*PAPI_TOT_CYC:.threads[].regions."1".PAPI_TOT_CYC = "nan"
region 0.*parent_region_id:.threads[].regions."0".parent_region_id = "1"
region 1.*real_time_nsec:del(.threads[].regions."1".real_time_nsec)
region 1.*name:.threads[].regions."1".name = 5
END
    head -c 900 "$good" >$bad && is_skipped 'not JSON.*line [0-9]+'
    : >$bad && is_skipped empty
    truncate -s 512M $bad && is_skipped '512 MiB'
    rm $bad && mkfifo $bad && is_skipped 'not a regular file'
    run 1 papi_report $bad
    has err 'no sound report'
}

nothing_counts_twice() {
    copy_stored format1
    cp run/rank_000001.json "run/rank_000001 (copy).json"
    run 1 papi_report --json run
    has err 'it repeats run/rank_000001'
    gives 'at("main").events.PAPI_TOT_INS.inclusive.total' 9000
    run 1 papi_report --json "$STORED/papi7" "$STORED/papi7/rank_000001.json"
    gives .files 2
    edit "run/rank_000001 (copy).json" '.papillon.run = "job 8"'
    run 0 papi_report run
    has err 'come from 2 runs'
}

edited_files_give_the_same() {
    regions x12 [ +r% +inner -inner -r% ]
    papi_report --csv -e 'time,*faults' | sort >expected
    printf '\357\273\277' >edited
    jq -S '.papillon.later = {}' "$REPORT" | sed 's/$/\r/' >>edited
    papi_report --csv -e ' TIME , *Faults' edited | sort | diff - expected
}

# ---- Real runs ----

real_ranks_are_merged() {
    need_command mpirun
    PAPI_EVENTS=$FAULTS mpirun --allow-run-as-root --oversubscribe -n 4 sh -c \
        'pages=$((3000 * (OMPI_COMM_WORLD_RANK + 1))) && regions +work $pages -work &&
        papi_stat -e perf::PAGE-FAULTS -- regions $pages'
    run 0 papi_report papi_hl_output
    # shellcheck disable=SC2046 # the row's fields
    set -- $(grep "^ *$FAULTS" out)
    faults_are "$2" 30000
    faults_are "$5" 12000
    equal "$7 $8" "rank 3"

    run 0 papi_report --json papi_stat_output
    gives '[.ranks, .nodes, (.regions[].events."perf::PAGE-FAULTS".inclusive | .total, .ranks.max)]' \
        "$(jq -sc '[.[].threads[].regions[]."perf::PAGE-FAULTS" | tonumber] | [4, 1, add, max]' \
            papi_stat_output/*)"
    holds '.regions[0].events[].inclusive | .total > 30000 and .ranks.max_at == 3' out
    run 1 papi_report
    has err 'say which you mean'
}

papis_own_reports_are_read() {
    [ -n "${PAPI_PEER:-}" ] || skip "PAPI_PEER is not set"
    cat >program.c <<'END'
#include "support/workload.h"
#include <papi.h>
int main(void) {
    touch_pages(1);
    PAPI_hl_region_begin("outer");
    for (int i = 0; i < 3; i++) {
        PAPI_hl_region_begin("inner");
        touch_pages(1000);
        PAPI_hl_region_end("inner");
    }
    PAPI_hl_read("outer");
    touch_pages(500);
    return PAPI_hl_region_end("outer");
}
END
    $CC -D_GNU_SOURCE -I"$PAPI_PEER/include" -I"$SOURCE/tests" program.c \
        "$SOURCE/tests/support/workload.c" -L"$PAPI_PEER/lib" -Wl,-rpath,"$PAPI_PEER/lib" -lpapi
    PAPI_EVENTS=$FAULTS,perf::MINOR-FAULTS=instant ./a.out
    [ -d papi_hl_output ] || skip "the peer cannot count here"
    run 0 papi_report --json
    holds '[.regions[] | .visits.inclusive.total, (.events | (."perf::PAGE-FAULTS"[].total,
        ."perf::MINOR-FAULTS".inclusive.ranks.max) / 100 | floor)] == [1,35,5,35, 3,30,30,30]' out
}

check format_1_still_opens
check ratios_come_from_summed_counts
check shared_counters_count_once
check levels_are_never_summed
check a_gap_gives_no_ratio
check papis_layout_is_read
check sums_that_could_mislead_have_notes
check papi_6s_layout_is_read
check each_device_counts_once
check a_levels_mean_goes_into_metrics
check regions_merge_by_name
check there_is_a_row_for_each_thread_rank_or_node
check groups_can_be_added_later
for seed in 1 2 3; do check random_runs_add_up $seed; done
check large_sums_keep_every_digit
check deep_recursion_is_reported
check damaged_files_are_named_and_skipped
check nothing_counts_twice
check edited_files_give_the_same
check real_ranks_are_merged
check papis_own_reports_are_read
