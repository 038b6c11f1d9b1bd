#!/bin/sh
# What the topdown component lists and refuses, and its shares in regions and in the example.
# Models: skylake-sp icelake-sp sapphirerapids alderlake zen3 zen4
# shellcheck disable=SC2086
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/x86_guest.sh"
. "$SOURCE/tests/support/reports.sh"

percentages() { printf 'TOPDOWN_%s_PERC\n' "$@"; }
level1=$(percentages RETIRING BAD_SPEC FE_BOUND BE_BOUND)

level_1_stands_alone() {
    run 0 count_component topdown
    equal "$(cat out)" "$(printf '%s\n' $level1 SLOTS RETIRING_SLOTS BAD_SPEC_SLOTS FE_BOUND_SLOTS BE_BOUND_SLOTS)"
    run 1 count_component topdown MEM_BOUND_SLOTS TOPDOWN_RETIRNG_PERC fe_bound_slots slots
    has err 'lacks the events for MEM_BOUND_SLOTS'
    has err 'RETIRNG.*TOPDOWN_RETIRING_PERC'
    read -r front_end slots <out
    near "$front_end" $((slots / 5)) $((slots / 100))
}

a_refused_event_leaves_the_set_usable() {
    with_rates 0xc1=6
    run 1 count_component topdown $level1 TOPDOWN_MEM_BOUND_PERC RETIRING_SLOTS SLOTS
    has err 'no counter is left .* PAPI_set_multiplex'
    read -r retiring _ _ _ retiring_slots slots <out
    equal "$retiring $((2 * retiring_slots))" "50 $slots"
}

smt_contention_is_a_share_too() {
    with_rates 0x1000060a0=3
    run 0 count_component topdown TOPDOWN_SMT_CONTENTION_PERC
    equal "$(cat out)" 25
}

a_hybrid_lists_each_kind_of_core() {
    run 0 count_component topdown
    has out '^TOPDOWN_RETIRING_PERC$'
    has out '^TOPDOWN_MEM_BOUND_PERC Leaves out the time on cpu_atom cores'
    has out '^cpu_core:SLOTS$'
}

each_cpu_counts_with_its_own_kind() {
    run 0 taskset 2 count_component -s topdown SLOTS cpu_core:SLOTS cpu_atom:SLOTS
    read -r all p_core e_core <out
    between "$e_core" 1 "$all"
    equal "$all" $((p_core + e_core))
    run 0 taskset 1 count_component -c 0 topdown SLOTS
    has out '^[1-9]'
    with_rates 0xc2=1
    run 0 taskset 2 count_component -m topdown TOPDOWN_RETIRING_PERC TOPDOWN_HEAVY_OPS_PERC
    equal "$(cat out)" '10 0'
}

no_method_disables_the_component() {
    run 1 count_component topdown
    has err 'disabled: there is no topdown method for this CPU \(AuthenticAMD-25-1-1\)'
    run 1 papi_topdown_example 1
    has err 'no topdown method'
}

regions_get_their_shares() {
    with_rates topdown=20,0,20,60
    PAPI_GROUPS=topdown PAPI_EVENTS=topdown:::TOPDOWN_BE_BOUND_PERC run 0 regions x3 [ +a 2000 -a ]
    equal "$(cat err)" ""
    holds '.threads."0".details."0".metrics | [.Retiring, ."Bad speculation", ."Front-end bound",
        ."Back-end bound", ."topdown:::TOPDOWN_BE_BOUND_PERC"] | map(round) == [20,0,20,60,60]'
    holds '.event_definitions."topdown:::BE_BOUND_SLOTS".definition | test("umask=0x01,cmask=1")'
}

# The rates are Skylake's events for the same shares.
the_example_prints_a_table() {
    with_rates topdown=20,0,20,60,0,0,0,40 0x2c2=1.6 0x10e=1.6 0x19c=1.6
    run 0 papi_topdown_example 1
    has out '^back end( +(60\.[0-4]|59\.[6-9])){2}$'
    model_is skylake-sp || has out '^back end: core( +(20\.[0-4]|19\.[6-9])){2}$'
}

case $GUEST_CPU in
skylake-sp) check the_example_prints_a_table ;;
icelake-sp)
    check level_1_stands_alone
    check regions_get_their_shares
    ;;
sapphirerapids) check the_example_prints_a_table ;;
alderlake)
    check a_hybrid_lists_each_kind_of_core
    check each_cpu_counts_with_its_own_kind
    ;;
zen3) check no_method_disables_the_component ;;
zen4)
    check a_refused_event_leaves_the_set_usable
    check smt_contention_is_a_share_too
    ;;
esac
