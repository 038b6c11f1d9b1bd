#!/bin/sh
# Each topdown method on a machine of tests/fixtures: what reaches the kernel, and the arithmetic.
# shellcheck disable=SC2034,SC2086
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/machine.sh"

percentages() { for part; do printf 'TOPDOWN_%s_PERC ' "$part"; done; }
level1=$(percentages RETIRING BAD_SPEC FE_BOUND BE_BOUND)
level2=$(percentages HEAVY_OPS BR_MISPREDICT FETCH_LAT MEM_BOUND LIGHT_OPS MACHINE_CLEARS \
    FETCH_BAND CORE_BOUND)
user='pid=0 cpu=-1 exclude_kernel exclude_hv exclude_guest'
leader='pid=0 cpu=-1 disabled pinned exclude_kernel exclude_hv exclude_guest'

# gives VALUES ARGUMENT...
gives() {
    expected=$1
    shift
    run 0 count_component topdown "$@"
    equal "$(cat out)" "$expected"
}

# group TYPE LEADER MEMBER...: as counted_events prints it.
group() {
    type=$1 first=$2
    shift 2
    echo "$type $first leads $leader"
    for config; do echo "$type $config in=$first $user"; done
}

# pairs TYPE CONFIG=COUNT...
pairs() {
    type=$1
    shift
    for pair; do printf '%s ' "$type:$pair"; done
}

slots_lead_and_level_1_stands_alone() {
    make_machine icelake
    counts=$(pairs 4 0x400=1000 0x8000=170 0x8200=100 0x8300=730)
    gives '17 0 10 73 1000 730' $level1 SLOTS BE_BOUND_SLOTS
    group 4 0x400 0x8000 0x8100 0x8200 0x8300 | opened_exactly
    gives '100' FE_BOUND_SLOTS
    group 4 0x400 0x8200 | opened_exactly
    gives '100 1000' fe_bound_slots slots
    run 1 count_component topdown MEM_BOUND_SLOTS TOPDOWN_RETIRNG_PERC
    has err 'lacks the events for MEM_BOUND_SLOTS'
    has err 'RETIRNG.*TOPDOWN_RETIRING_PERC'
    gives "$(printf '%s\n' $level1 SLOTS RETIRING_SLOTS BAD_SPEC_SLOTS FE_BOUND_SLOTS BE_BOUND_SLOTS)"
}

the_shares_are_zeroed_before_a_stop() {
    make_machine icelake
    gives 0 TOPDOWN_RETIRING_PERC
    equal "$(sed -n '/^enable/,/^disable/s/ .*//p' perf.log | xargs)" 'enable read disable'
}

level_2_is_in_the_same_group() {
    make_machine sapphirerapids
    counts=$(pairs 4 0x400=1000 0x8000=400 0x8100=100 0x8200=200 0x8300=300 0x8400=50 0x8500=60 \
        0x8600=150 0x8700=210)
    gives '40 10 20 30 5 6 15 21 35 4 5 9 90' $level1 $level2 CORE_BOUND_SLOTS
    group 4 0x400 0x8000 0x8100 0x8200 0x8300 0x8400 0x8500 0x8600 0x8700 | opened_exactly
    fake=FAKE_PERF_SHARE=4:0x400=50
    gives '40 21 1000' -m TOPDOWN_RETIRING_PERC TOPDOWN_MEM_BOUND_PERC SLOTS
    group 4 0x400 0x8000 0x8700 | sed 's/ pinned//' | opened_exactly
}

a_refused_event_leaves_the_set_usable() {
    make_machine sapphirerapids
    counts=$(pairs 4 0x400=1000 0x8000=400 0x8200=7) fake=FAKE_PERF_REFUSE=4:0x8400=22
    run 1 count_component topdown RETIRING_SLOTS TOPDOWN_LIGHT_OPS_PERC FE_BOUND_SLOTS
    equal "$(cat out)" '400 7'
}

# MACHINE RECOVERY_CONFIG. With SMT too, the events are the thread's own.
bubbles_are_scaled() {
    make_machine "$1"
    counts=$(pairs 4 0x3c=1000 0x10e=2200 0x2c2=2000 0x19c=800 "$2=50")
    gives '50 10 20 20 4000' $level1 SLOTS
    group 4 0x2c2 0x3c 0x10e "$2" 0x19c | opened_exactly
}

e_cores_use_their_width() {
    make_machine sierraforest
    counts=$(pairs 4 0x3c=1000 0xc2=3000 0x73=600 0x71=1200 0x74=600)
    gives '50 10 20 10 6000' $level1 SLOTS
    group 4 0xc2 0x3c 0x73 0x71 0x74 | opened_exactly
    sed -i 's/: 175$/: 189/' machine/cpuinfo
    gives 8000 SLOTS
    sed -i 's/: 189$/: 1/' machine/cpuinfo
    gives 5400 SLOTS
}

a_hybrid_cpu_counts_on_both_kinds_of_core() {
    make_machine alderlake
    on_p=$(pairs 4 0x400=3000 0x8000=1200 0x8100=300 0x8200=600 0x8300=900 0x8400=300)
    on_e=$(pairs 10 0x3c=200 0xc2=100 0x73=100 0x71=400 0x74=400)
    counts="$on_p $on_e"
    gives '32.5 10 25 32.5 4000 10 1000' $level1 SLOTS TOPDOWN_HEAVY_OPS_PERC cpu_atom:SLOTS
    counted_events | sort -s -n -k1,1 >by_type
    { group 4 0x400 0x8000 0x8100 0x8200 0x8300 0x8400 && group 10 0xc2 0x3c 0x73 0x71 0x74; } |
        diff - by_type
    counts=$on_e
    gives '10 10 40 40 0' -m $level1 TOPDOWN_HEAVY_OPS_PERC
    counted_events >opened
    has opened '^10 0xc2 leads .* pinned'
    run 0 count_component topdown
    has out '^TOPDOWN_RETIRING_PERC$'
    has out '^TOPDOWN_MEM_BOUND_PERC Leaves out the time on cpu_atom cores'
    has out '^cpu_core:SLOTS$'
}

each_cpu_counts_with_its_own_kind() {
    make_machine alderlake
    counts='4:0x400=3000 10:0x3c=200'
    gives 4000 -s SLOTS
    equal "$(counted_events | cut -d' ' -f1,4,5 | xargs)" '10 pid=-1 cpu=1 4 pid=-1 cpu=0'
    gives 3000 -c 0 SLOTS
}

# MACHINE CYCLES RESTART_CONFIG LATENCY_CONFIG LATENCY BANDWIDTH
amd_has_both_levels() {
    make_machine "$1"
    counts=$(pairs 4 "0x76=$2" 0xc1=2400 0x7aa=2700 0x1000001a0=1200 0x100001ea0=1800 \
        0x1000060a0=300 0x1000000c2=600 0xc3=30 "$3=10" "$4=120" 0x2d6=400 0xa2d6=300)
    fake=FAKE_PERF_COUNTERS=6
    gives '40 5 20 30 5 6000' $level1 TOPDOWN_SMT_CONTENTION_PERC SLOTS
    group 4 0xc1 0x76 0x7aa 0x1000001a0 0x100001ea0 0x1000060a0 | opened_exactly
    run 1 count_component topdown $level1 $level2
    has err 'no counter is left .* PAPI_set_multiplex'
    gives "40 5 20 30 10 3.75 $5 22.5 30 1.25 $6 7.5" -m $level1 $level2
}

a_group_that_never_runs_is_an_error() {
    make_machine zen4
    fake=FAKE_PERF_SHARE=4:0xc1=0
    run 1 count_component topdown $level1 TOPDOWN_SMT_CONTENTION_PERC
    has err nmi_watchdog
}

sysfs_goes_before_the_model() {
    make_machine icelake
    sed -i 's/GenuineIntel/AuthenticAMD/; s/: 6$/: 25/' machine/cpuinfo
    run 0 count_component topdown
    equal "$(grep -c PERC out)" 4
}

# MACHINE CYCLES EXCESS MISPREDICTS RESULT...
arm_corrects_for_the_core() {
    make_machine "$1"
    counts=$(pairs 8 "0x11=$2" "0x3f=$((4000 + $3))" "0x3e=$((1600 + $3))" 0x3d=2400 0x3a=900 \
        0x3b=1000 "0x10=$4")
    shift 4
    gives "$* 8000" $level1 SLOTS
    group 8 0x11 0x3f 0x3a 0x3b 0x10 0x3e 0x3d | opened_exactly
}

another_arm_core_gets_the_general_method() {
    make_machine neoverse-v1
    sed -i s/0xd40/0xd84/ machine/cpuinfo
    counts=$(pairs 8 0x11=1000 0x3f=4000 0x3e=1600 0x3d=2400 0x3a=900 0x3b=1000)
    gives '45 5 20 30' $level1
    echo 0x00000000 >machine/devices/armv8_pmuv3_0/caps/slots
    run 1 count_component topdown
    has err 'disabled: there is no topdown method'
}

no_method_disables_the_component() {
    make_machine zen3
    run 1 count_component topdown
    has err 'disabled: there is no topdown method for this CPU \(AuthenticAMD-25-1-1\)'
    make_machine sierraforest
    rm machine/devices/cpu/events/topdown-*
    run 1 count_component topdown
    has err 'disabled: there is no topdown method'
    rm -r machine/devices/cpu
    run 1 count_component topdown
    has err 'disabled: .* no PMU'
}

# MACHINE FILE: a folder in its place makes the read fail.
an_unreadable_file_is_not_a_missing_one() {
    make_machine "$1"
    rm "machine/devices/$2"
    mkdir "machine/devices/$2"
    run 1 count_component topdown SLOTS
    has err "cannot read .*/$2"
}

the_example_prints_a_table() {
    make_machine sapphirerapids
    run 0 on_fake_perf FAKE_PERF_COUNTS='4:0x400=1000 4:0x8300=730 4:0x8700=500 20:0xcf05=16384' \
        papi_topdown_example 1
    has out '^back end +73.0 +0.0$'
    has out '^back end: core +23.0 +0.0$'
    has out '^DRAM read, MiB +2.0 +0.0$'
    make_machine zen3
    run 1 on_fake_perf papi_topdown_example 1
    has err 'no topdown method'
}

check slots_lead_and_level_1_stands_alone
check the_shares_are_zeroed_before_a_stop
check level_2_is_in_the_same_group
check a_refused_event_leaves_the_set_usable
check bubbles_are_scaled sandybridge 0x100030d
check bubbles_are_scaled skylake 0x100010d
check e_cores_use_their_width
check a_hybrid_cpu_counts_on_both_kinds_of_core
check each_cpu_counts_with_its_own_kind
check amd_has_both_levels zen4 1000 0x96 0x1060001a0 12 8
check amd_has_both_levels zen5 750 0x19f 0x1080001a0 16 4
check a_group_that_never_runs_is_an_error
check sysfs_goes_before_the_model
check arm_corrects_for_the_core neoverse-v1 1000 0 10 45 9 16 30
check arm_corrects_for_the_core neoverse-v2 1000 0 10 45 9 19 27
check arm_corrects_for_the_core neoverse-n2-r0p3 1600 0 16 45 9 19 27
check arm_corrects_for_the_core neoverse-n2-r0p0 1600 1600 16 45 9 19 27
check another_arm_core_gets_the_general_method
check no_method_disables_the_component
check an_unreadable_file_is_not_a_missing_one icelake cpu/events/slots
check an_unreadable_file_is_not_a_missing_one neoverse-v1 armv8_pmuv3_0/caps/slots
check the_example_prints_a_table
