#!/bin/sh
# The vendors' metrics, from a table whose formulas are over page faults, which any machine counts.
# shellcheck disable=SC2016
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/reports.sh"

# map_to TABLE: makes it that of Intel's, AMD's and Arm's CPUs.
map_to() { printf '# Papillon CPU map, format 1\n%s\tG*\n%s\tA*\n' "$1" "$1"; }

# with_table: selects a table for any CPU, whose rows are on standard input with " ~ " between fields.
with_table() {
    mkdir -p tables
    map_to made-up >tables/cpus.map
    echo '# Papillon event table, format 1' >tables/made-up.events
    { echo '# Papillon metric table, format 1' && sed 's/ ~ /\t/g'; } >tables/made-up.metrics
    export PAPI_EVENT_TABLES="$PWD/tables"
}

# Of each thousand faults, 60% are at the back end in a region with more than 1500, and else 5%.
with_tree() {
    with_table <<'END'
slots ~ cpu ~ page\-faults
tma_backend_bound ~ cpu ~ (0.6 if slots > 1500 else 0.05) * slots / slots ~ TopdownL1 ~ 100% ~ tma_backend_bound > 0.2
tma_bad_speculation ~ cpu ~ 0.1 + 0 * slots ~ TopdownL1 ~ 100% ~ tma_bad_speculation > 0.15
tma_core_bound ~ cpu ~ tma_backend_bound - tma_memory_bound ~ TopdownL2;tma_backend_bound_group ~ 100% ~ tma_core_bound > 0.1 & tma_backend_bound > 0.2
tma_dram_bound ~ cpu ~ tma_memory_bound / 2 ~ TopdownL3;tma_memory_bound_group ~ 100% ~ tma_dram_bound > 0.1 & tma_memory_bound > 0.2
tma_fetch_latency ~ cpu ~ 0.11 + 0 * slots ~ TopdownL2;tma_frontend_bound_group ~ 100% ~ tma_fetch_latency > 0.1 & tma_frontend_bound > 0.15
tma_frontend_bound ~ cpu ~ 0.12 + 0 * slots ~ TopdownL1 ~ 100% ~ tma_frontend_bound > 0.15
tma_l1_bound ~ cpu ~ no_such.event / slots ~ TopdownL3;tma_memory_bound_group ~ 100%
tma_mem_latency ~ cpu ~ tma_dram_bound ~ TopdownL4;tma_dram_bound_group ~ 100% ~ tma_mem_latency > 0.1
tma_memory_bound ~ cpu ~ 0.75 * tma_backend_bound ~ TopdownL2;tma_backend_bound_group ~ 100% ~ tma_memory_bound > 0.2 & tma_backend_bound > 0.2
tma_retiring ~ cpu ~ 1 - tma_frontend_bound - tma_bad_speculation - tma_backend_bound ~ TopdownL1 ~ 100% ~ tma_retiring > 0.7 | tma_heavy_operations > 0.1
END
}

metric_in() { jq --arg name "$1" '.threads."0".details."0".metrics[$name]' "$REPORT"; }

formulas_are_in_perfs_language() {
    need_counting
    with_table <<'END'
branch ~ cpu ~ no_such.event if #num_cpus_online < 1 else Faults + 1 if has_event(page\-faults) else #unheard_of ~ All
cpus ~ cpu ~ #NUM_CPUS_ONLINE + 0 * faults ~ All
faults ~ cpu ~ page\-faults ~ All;Memory
guarded ~ cpu ~ d_ratio(faults, faults - faults) + has_event(no_such.event) + (1 ^ 0 | 0 & 0) ~ All
kibibytes ~ cpu ~ faults ~ All;Memory ~ 4e0KiB
seconds ~ cpu ~ duration_time + 0 * faults ~ All
END
    PAPI_METRICS=all run 0 regions +a 1000 -a
    equal "$(cat err)" ""
    faults=$(metric_in faults)
    faults_are "$faults" 1000
    equal "$(metric_in branch) $(metric_in kibibytes) $(metric_in guarded)" "$((faults + 1)) $((4 * faults)) 1"
    equal "$(metric_in cpus)" "$(getconf _NPROCESSORS_ONLN)"
    holds '.threads."0" | (.details."0".metrics.seconds * 1e9 - (.regions."0".real_time_nsec | tonumber) | fabs) < 2'
    holds '(.event_definitions | length) == 1 and (.papillon.metrics[] | select(.name == "kibibytes").unit) == "KiB"'
}

lists_are_read_as_people_type_them() {
    need_counting
    with_tree
    for list in tma_retiring,topdown=1 ' TMA_Retiring ; "Topdown = 1",' "$(printf 'tma_retiring\302\240topdownl1\r')"; do
        PAPI_METRICS=$list run 0 regions +a 10 -a
        equal "$(cat err)" ""
        holds '[.papillon.metrics[].name] | .[0] == "tma_retiring" and length == 4'
    done
}

what_cannot_be_computed_is_named() {
    need_counting
    with_table <<'END'
broken ~ cpu ~ faults +* 2 ~ All
circle ~ cpu ~ round + 1 ~ All
faults ~ cpu ~ page\-faults ~ All
lacking ~ cpu ~ faults / no_such.event ~ All
latency ~ cpu ~ cpu@some.event@R * faults ~ All
literal ~ cpu ~ faults * #unheard_of ~ All
round ~ cpu ~ circle + 1
tma_useful ~ cpu ~ faults
END
    run 0 papi_stat -M All,fautls -M useful,topdown=0 -- true
    has err 'cannot compute broken: .*missing at column'
    has err 'cannot compute circle: it needs circle'
    has err 'cannot compute lacking: it needs no_such.event'
    has err 'cannot compute latency: .*retirement latency'
    has err 'cannot compute literal: it needs #unheard_of: .*not known'
    has err 'no metric or group called fautls; did you mean faults\?'
    has err 'called useful; did you mean tma_useful\?'
    has err 'topdown=0: the level is a number from 1'
    has err '^ +[0-9.]+  faults$'
    run 125 papi_stat -M lacking -- touch ran
    [ ! -e ran ]
    run 0 papi_stat --list-metrics
    has out '^  lacking$'
    has out 'Cannot be computed here: it needs no_such.event'
    has out '^ +broken, circle, faults, lacking, latency, literal$'
    run 0 papi_stat --list-metrics --json
    holds '[.metrics[] | select(.refusal | not).name] == ["faults", "tma_useful"]' out
}

a_formula_that_grows_without_end_is_refused() {
    need_counting
    awk 'BEGIN { print "m0 ~ cpu ~ page\\-faults"
        for (i = 1; i < 40; i++) printf "m%d ~ cpu ~ m%d + m%d\n", i, i - 1, i - 1 }' >rows
    with_table <rows
    run 0 papi_stat -M m3,m15,m30,m39 -- true
    has err ' m3$'
    has err 'm15: .*(32768|65536)'
    has err 'm30: .*more than 65536 names'
    has err 'm39: .*nested more than 32 deep'
}

a_cpu_without_metrics_is_told_the_remedy() {
    with_table </dev/null
    run 125 papi_stat --list-metrics
    has err 'has no metrics; papi_import_events'
    run 125 papi_stat -M tma_retiring -- true
    has err 'cannot compute tma_retiring: .*papi_import_events'
}

papi_stat_prints_the_tree() {
    need_counting
    with_tree
    run 0 papi_stat --topdown -- regions 2000
    has err 'cannot compute tma_l1_bound: it needs no_such.event'
    sed -n '/^Topdown$/,$p' err >tree
    diff - tree <<'END'
Topdown
  tma_frontend_bound      12.0%
    tma_fetch_latency     11.0%
  tma_bad_speculation     10.0%
  tma_backend_bound       60.0% *
    tma_core_bound        15.0% *
    tma_memory_bound      45.0% *
      tma_dram_bound      22.5% * <==
  tma_retiring            18.0%
  * is over the vendor's threshold.
  The bottleneck is tma_dram_bound (22.5%), under tma_memory_bound (45.0%) and tma_backend_bound (60.0%).
END
    run 0 papi_stat --topdown=1 -- regions 2000
    has err '^  The bottleneck is tma_backend_bound \(60.0%\).$'
    lacks err 'memory_bound|page-faults'
    run 0 papi_stat --topdown=4 --json -o result -- regions 2000
    holds '.summary.topdown[0] | .bottleneck == "tma_mem_latency" and
        [.nodes[] | select(.over_threshold).level] == [1, 2, 2, 3, 4]' result
    run 125 papi_stat --topdown=9 -- true
    run 125 papi_stat --topdown 2 true
    has err 'write --topdown=2'
}

papi_report_shows_each_regions_tree() {
    need_counting
    with_tree
    PAPI_METRICS=topdown regions +large 2000 spin:20 -large +small 100 -small 2>/dev/null
    run 0 papi_report
    sed -n '/^Most time/,/^$/p' out >findings
    has findings '^    The bottleneck is tma_dram_bound'
    has out '^      tma_dram_bound +22.5% \* <==$'
    sed -n '/^Topdown of small/,$p' out >small
    has small 'No bottleneck stands out beside tma_retiring \(73.0%\)'
    lacks out '^(tma_|.*page-faults)'
    run 0 papi_report --json
    holds '[.regions[].topdown[0].bottleneck] == ["tma_dram_bound", null]' out
    run 0 papi_report --html
    has out '<b>tma_dram_bound</b></span><span>22.5%'
}

every_shipped_formula_is_understood() {
    mkdir tables
    for table in "$STAGE"/share/papi/events/*.metrics; do
        name=$(basename "$table" .metrics)
        map_to "$name" >tables/cpus.map
        echo '# Papillon event table, format 1' >"tables/$name.events"
        grep -qv '^#' "$table" || continue
        ln -s "$table" tables
        PAPI_EVENT_TABLES=$PWD/tables run 0 papi_stat --list-metrics --json
        equal "$name $(jq -c '[.metrics[] | select(.refusal // "it needs" | startswith("it needs") | not)]' out)" "$name []"
        # Each metric that the vendor puts on a level has its place there.
        holds 'all(.metrics[]; . as $metric | all(.groups[] | capture("^(Topdown|Pipeline)L(?<level>[1-3])$");
            (.level | tonumber) == $metric.level or ($metric.name | test("_aux$|^tma_resource_bound|^tma_base$"))))' out
    done
}

check formulas_are_in_perfs_language
check lists_are_read_as_people_type_them
check what_cannot_be_computed_is_named
check a_formula_that_grows_without_end_is_refused
check a_cpu_without_metrics_is_told_the_remedy
check papi_stat_prints_the_tree
check papi_report_shows_each_regions_tree
check every_shipped_formula_is_understood
