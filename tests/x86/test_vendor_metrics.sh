#!/bin/sh
# The shipped vendor metrics and their topdown trees, at known rates. compare-metrics checks them all.
# Models: skylake-sp sapphirerapids alderlake zen4
# shellcheck disable=SC2016
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/x86_guest.sh"
. "$SOURCE/tests/support/reports.sh"

# shows NAME VALUE [TOLERANCE]: in papi_stat's table or tree.
shows() {
    near "$(awk -v name="$1" '$1 == name { print $2 + 0; exit } $2 == name { print $1; exit }' err)" "$2" "${3:-0.5}"
}

# Of 2 cycles for each instruction, 0.6 wait for memory and 0.04 more for the L3 cache.
with_memory_stalls() {
    with_rates topdown=20,0,20,60,4,0,12,40 0x9000947=0.6 0x5000547=0.64 0x3000347=0.64
}

level_3_names_the_bottleneck_and_keeps_ratios_together() {
    with_memory_stalls
    run 0 papi_stat --topdown --json -o result -- run_loop 150
    equal "$(cat err)" ""
    holds '.summary.topdown[0] | .bottleneck == "tma_dram_bound" and ([.nodes[].level] | max) == 3 and
        [.nodes[] | select(.name | test("^tma_(backend|memory|dram|l3)_bound")) | [(.value | round), .over_threshold]]
        == [[60, true], [40, true], [30, true], [2, false]]' result
    # Events of one group have the same share. The 8 general counters and 2 fixed ones always suffice.
    holds '.summary.events as $events | ($events | length) > 60 and all($events[]; .share < 0.5) and
        all(.papillon.metrics[]; [.variables[][]] | select(map(select(test("slots/|topdown-") | not)) | length <= 4)
            | map($events[.].share) | max - min < 0.002)' result
}

regions_take_metrics() {
    with_memory_stalls
    PAPI_METRICS=topdown=2,tma_dram_bound,tma_info_thread_ipc run 0 regions x3 [ +a loop:100000 -a ]
    equal "$(cat err)" ""
    holds '.threads."0".details."0" | (.shares | not) and (.metrics |
        [.tma_backend_bound, .tma_memory_bound, .tma_dram_bound, 100 * .tma_info_thread_ipc] | map(round) == [60, 40, 30, 50])'
}

an_ordinary_user_is_told_what_needs_privilege() {
    with_rates 0xc4=0.25
    run 0 as_user papi_stat -M tma_info_inst_mix_ipbranch,tma_info_system_kernel_utilization,memory_bandwidth_read -- run_loop 1
    shows tma_info_inst_mix_ipbranch 4 0.01
    has err 'cannot compute tma_info_system_kernel_utilization: it needs .*:k: .*paranoid'
    has err 'cannot compute memory_bandwidth_read: it needs unc_m_cas_count.rd'
}

a_share_of_the_kernel_is_one_of_both_modes() {
    PAPI_METRICS=tma_info_system_kernel_utilization run 0 regions +a 2000 -a
    holds '.threads."0".details."0".metrics.tma_info_system_kernel_utilization | . > 0.5 and . < 1'
}

# The last two rates say that the sibling thread is idle.
four_counters_suffice_for_level_1() {
    with_rates 0x2c2=1.6 0x10e=2.4 0x19c=4 0x13c=0.01 0x23c=0.01
    run 0 papi_stat --topdown=1 -- run_loop 60
    shows tma_retiring 20
    shows tma_bad_speculation 10
    shows tma_backend_bound 20
    has err 'The bottleneck is tma_frontend_bound \((50\.|49\.9)'
}

each_kind_of_core_has_its_tree() {
    with_rates topdown=20,0,20,60 0x71=6 0x74=2 0xc2=2
    run 0 taskset 2 papi_stat --topdown=1 -- run_loop 10
    has err '^  On cpu_atom:$'
    lacks err cpu_core
    has err 'The bottleneck is tma_frontend_bound \(60.0%\)'
    run 0 taskset 1 papi_stat --topdown=1 -- run_loop 10
    has err '^  On cpu_core:$'
    has err 'The bottleneck is tma_backend_bound \(60.0%\)'
}

# Of 12 slots for each instruction.
with_amd_rates() { with_rates 0x1000001a0=1.2 0x100001ea0=7.2 0x7aa=3.6 0xc1=2.4 0x2d6=1 0xa2d6=0.75; }

amd_has_two_levels_and_no_thresholds() {
    with_amd_rates
    run 0 papi_stat --topdown -- run_loop 60
    shows frontend_bound 10
    shows bad_speculation 10
    shows backend_bound_cpu 15
    has err 'The bottleneck is backend_bound_memory \(45.0%\), under backend_bound \(60.0%\)'
    lacks err '\*'
}

the_component_stands_in_for_a_table_without_a_tree() {
    with_amd_rates
    printf '# Papillon CPU map, format 1\namdzen3\tAuthenticAMD-*\n' >cpus.map
    ln -s "$STAGE"/share/papi/events/amdzen3.* .
    PAPI_EVENT_TABLES=$PWD run 0 papi_stat --topdown=1 -- run_loop 60
    has err 'that of the topdown component, since .*amdzen3, has none'
    shows backend_bound 60
}

case $GUEST_CPU in
skylake-sp) check four_counters_suffice_for_level_1 ;;
sapphirerapids)
    check level_3_names_the_bottleneck_and_keeps_ratios_together
    check regions_take_metrics
    check an_ordinary_user_is_told_what_needs_privilege
    check a_share_of_the_kernel_is_one_of_both_modes
    ;;
alderlake) check each_kind_of_core_has_its_tree ;;
zen4)
    check amd_has_two_levels_and_no_thresholds
    check the_component_stands_in_for_a_table_without_a_tree
    ;;
esac
