#!/bin/sh
# papi_hl_output_writer.py, which Makefiles call.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"
# shellcheck source=../support/merged.sh
. "$SOURCE/tests/support/merged.sh"

writer() { papi_hl_output_writer.py "$@"; }
three_visits() { regions +a WORK:10 -a +a WORK:70 -a +a WORK:20 '?a' -a; }

summed_visits_have_no_minimum_or_median() {
    use_scripted scripted:::WORK
    three_visits
    run 0 writer --source_dir papi_hl_output --notation=derived --type=summary
    gives '.a | [."Region count", ."scripted:::WORK"]' '[3,{"total":100}]'
    cmp out papi_sum.json
    run 0 writer --type Detail
    gives '.ranks."0".threads."0".regions."0" | [."Region count", ."scripted:::WORK".region_value]' '[3,100]'
    cmp out papi.json
}

single_visits_have_them() {
    use_scripted scripted:::WORK
    PAPI_HL_EACH_VISIT=1 three_visits
    run 0 writer --notation raw
    gives '.a | [.region_count, ."scripted:::WORK"]' '[3,{"total":100,"min":10,"median":20,"max":70}]'
}

recursion_and_shared_counters_count_once() {
    use_scripted scripted:::WORK
    regions +a WORK:1 +a WORK:2 -a -a
    run 0 writer --notation raw
    gives '.a | [."scripted:::WORK".total, .cycles.total == .cycles.max]' '[3,true]'
    run 0 writer --source "$STORED/format1"
    gives '.main | [.IPC, ."Real time in s", ."io:::rchar".total, ."Number of ranks"]' '[2,5,225,3]'
}

it_prints_what_papis_does_for_papis_files() {
    [ -n "${PAPI_PEER:-}" ] || skip "PAPI_PEER is not set"
    mkdir run
    for rank in 0 1; do
        jq -n --argjson k $((rank + 1)) '{cycles: 2e9, real_time_nsec: 1e9, "perf::TASK-CLOCK": 9e8,
            PAPI_TOT_INS: 3e9, PAPI_TOT_CYC: 17e8, PAPI_DP_OPS: 5e8, PAPI_L1_DCM: 1e3} as $one |
            ($one | map_values(. * $k | tostring)) as $values |
            {max_cpu_rate_mhz: "2000", event_definitions: ($one | del(.cycles, .real_time_nsec) |
                map_values({component: "perf_event", type: "delta"})),
             threads: {"0": {regions: {"0": ({name: "all", parent_region_id: "-1"} + $values),
                "1": ({name: "only \($k)", parent_region_id: "0"} + $values)}}}}' >run/rank_00000$rank.json
    done
    for type in summary detail; do
        for notation in derived raw; do
            python3 "$PAPI_PEER/bin/papi_hl_output_writer.py" --source_dir run --type $type --notation $notation >theirs
            run 0 writer --source_dir run --type $type --notation $notation
            gives . "$(jq -c . theirs)"
        done
    done
}

mistakes_fail_it() {
    run 1 writer --source_dir nowhere
    has err 'cannot open nowhere'
    run 2 writer --type brief
    copy_stored format1
    : >run/rank_000002.json
    run 1 writer --source_dir run/ --type detail
    has err 'skipped run/rank_000002.json'
    gives '.ranks | keys' '["0","1","1000001"]'
}

check summed_visits_have_no_minimum_or_median
check single_visits_have_them
check recursion_and_shared_counters_count_once
check it_prints_what_papis_does_for_papis_files
check mistakes_fail_it
