#!/bin/sh
# The topdown methods of CPUs that no guest emulates: what reaches the kernel, and the arithmetic.
# shellcheck disable=SC2034,SC2086
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/machine.sh"

percentages() { for part; do printf 'TOPDOWN_%s_PERC ' "$part"; done; }
level1=$(percentages RETIRING BAD_SPEC FE_BOUND BE_BOUND)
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

# PART
recovery_from_a_flush_is_bad_speculation() {
    make_machine neoverse-v1
    sed -i "s/0xd40/$1/" machine/cpuinfo
    counts=$(pairs 8 0x11=1000 0x3f=4000 0x3e=1600 0x3d=2400 0x3a=900 0x3b=1000 0x8162=150)
    gives '45 20 5 30' $level1
    group 8 0x11 0x3f 0x3a 0x3b 0x8162 0x3e 0x3d | opened_exactly
}

ampere_avoids_the_front_ends_stalls() {
    make_machine neoverse-v1
    sed -i 's/0x41$/0xc0/; s/0xd40/0xac3/' machine/cpuinfo
    counts=$(pairs 8 0x11=1000 0x3d=2400 0x3a=3200 0x3b=4000)
    gives '40 10 20 30' $level1
    group 8 0x3a 0x11 0x3b 0x3d | opened_exactly
}

# MACHINE MODEL RESULT...: Lunar Lake's cores need no correction.
intel_corrects_for_the_core() {
    make_machine "$1"
    sed -i "s/^model\t\t: .*/model\t\t: $2/" machine/cpuinfo
    counts=$(pairs 4 0x400=1000 0x8000=400 0x8100=100 0x8200=200 0x8300=300 0x100d=50 0x104010d=4 \
        0x10ad=70)
    shift 2
    gives "$*" $level1
}

another_arm_core_gets_the_general_method() {
    make_machine neoverse-v1
    sed -i s/0xd40/0xd81/ machine/cpuinfo
    counts=$(pairs 8 0x11=1000 0x3f=4000 0x3e=1600 0x3d=2400 0x3a=900 0x3b=1000)
    gives '45 5 20 30' $level1
    echo 0x00000000 >machine/devices/armv8_pmuv3_0/caps/slots
    run 1 count_component topdown
    has err 'disabled: there is no topdown method'
}

no_method_disables_the_component() {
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

the_example_adds_memory_traffic() {
    make_machine sapphirerapids
    run 0 on_fake_perf FAKE_PERF_COUNTS='4:0x400=1000 20:0xcf05=16384' \
        papi_topdown_example 1
    has out '^DRAM read, MiB +2.0 +0.0$'
}

check bubbles_are_scaled sandybridge 0x100030d
check bubbles_are_scaled skylake 0x100010d
check e_cores_use_their_width
check sysfs_goes_before_the_model
check arm_corrects_for_the_core neoverse-v1 1000 0 10 45 9 16 30
check arm_corrects_for_the_core neoverse-v2 1000 0 10 45 9 19 27
check arm_corrects_for_the_core neoverse-n2-r0p3 1600 0 16 45 9 19 27
check arm_corrects_for_the_core neoverse-n2-r0p0 1600 1600 16 45 9 19 27
check recovery_from_a_flush_is_bad_speculation 0xd83
check recovery_from_a_flush_is_bad_speculation 0xd84
check recovery_from_a_flush_is_bad_speculation 0xd8e
check ampere_avoids_the_front_ends_stalls
check intel_corrects_for_the_core icelake 106 40 13 15 32
check intel_corrects_for_the_core sapphirerapids 143 40 17 13 30
check intel_corrects_for_the_core sapphirerapids 173 40 17 13 30
check intel_corrects_for_the_core sapphirerapids 189 40 10 20 30
check another_arm_core_gets_the_general_method
check no_method_disables_the_component
check an_unreadable_file_is_not_a_missing_one icelake cpu/events/slots
check an_unreadable_file_is_not_a_missing_one neoverse-v1 armv8_pmuv3_0/caps/slots
check the_example_adds_memory_traffic
