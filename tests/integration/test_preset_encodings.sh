#!/bin/sh
# The presets of CPUs that no guest emulates, on stand-in machines. The Arm tables that need libpfm4
# are in tests/guest/test_presets.sh.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/machine.sh
. "$SOURCE/tests/support/machine.sh"
# shellcheck source=../support/presets.sh
. "$SOURCE/tests/support/presets.sh"

need_x86() { [ "$(uname -m)" = x86_64 ] || skip "this libpfm4 has no x86 tables"; }

# known_to_libpfm MACHINE "PMU..." FIT...
known_to_libpfm() {
    need_x86
    make_machine "$1"
    pmus=$2
    shift 2
    for pmu in $pmus; do
        count_table "$pmu" LIBPFM_FORCE_PMU="$pmu"
        fits "$@"
    done
}

widen_masks() { echo config:8-15,40-47 >machine/devices/cpu_core/format/umask; }

# known_by_model MACHINE MODEL TABLE FIT...
known_by_model() {
    make_machine "$1"
    be_model "$2"
    if [ "$3" = lnl ]; then widen_masks; fi
    count_table "$3"
    shift 3
    fits "$@"
}

# libpfm4 finds no PMU when forced to one that it does not know.
an_unknown_cpu_gets_the_generic_presets() {
    make_machine sierraforest
    count_table generic LIBPFM_FORCE_PMU=unknown
    fits 2
}

every_table_is_counted_by_a_test() {
    for table in "$SOURCE"/config/presets/*.csv; do
        table=$(basename "$table" .csv)
        grep -qw "$table" "$0" "$SOURCE/tests/guest/test_presets.sh" "$SOURCE/tests/x86/test_names.sh" ||
            fail "none counts $table"
    done
}

value_of() { sed -n "s/^$1 //p" counts; }

# Intel's event 0xc7 has a mask bit for each width and precision. With 32^bit instructions of each,
# every base-32 digit of a result is the weight that the preset gives to that bit.
instructions_by_mask() {
    for mask in $(seq 255); do
        count=0
        for bit in 0 1 2 3 4 5 6 7; do count=$((count + ((mask >> bit & 1) << 5 * bit))); done
        printf '4:%d=%d ' $((mask << 8 | 0xc7)) $count
    done
}

# weighs PRESET WEIGHT...: for scalar double, scalar single, 128-bit double and so on.
weighs() {
    value=$(value_of "$1") digits=$1
    while [ "$value" -gt 0 ]; do digits="$digits $((value % 32))" value=$((value / 32)); done
    equal "$digits" "$*"
}

weighs_up_to_256_bits() {
    weighs PAPI_FP_OPS 1 1 2 4 4 8
    weighs PAPI_DP_OPS 1 0 2 0 4
    weighs PAPI_SP_OPS 0 1 0 4 0 8
}

flops_have_their_weights() {
    need_x86
    export FAKE_PERF_COUNTS
    FAKE_PERF_COUNTS=$(instructions_by_mask)
    make_machine graniterapids
    count_table bdw LIBPFM_FORCE_PMU=bdw
    weighs_up_to_256_bits
    make_machine alderlake
    widen_masks
    for model in mtl:170 lnl:189; do
        be_model x86 GenuineIntel 6 "${model#*:}" 1
        count_table "${model%:*}"
        weighs_up_to_256_bits
    done
}

no_hybrid_preset_leaves_out_a_kind_of_core() {
    grep -hE '^PRESET.*cpu_(core|atom)/' "$STAGE"/share/papi/presets/*.csv >hybrid
    grep -v 'cpu_core/.*cpu_atom/' hybrid >one_sided || true
    lacks one_sided .
}

big_little_presets_sum_both_clusters() {
    make_machine neoverse-n1
    be_model arm 0x41 0xd05 0x2 0
    cp -r machine/devices/armv8_pmuv3_0 machine/devices/armv8_pmuv3_1
    echo 0 >machine/devices/armv8_pmuv3_0/cpus
    echo 1 >machine/devices/armv8_pmuv3_1/cpus
    echo 9 >machine/devices/armv8_pmuv3_1/type
    count_table arm_ac55 FAKE_PERF_COUNTS="8:0x3=40 9:0x3=2"
    equal "$(value_of PAPI_L1_DCM)" 42
}

# With hyper-threading Intel has four counters, and from Ice Lake on four more that take event 0xc7.
# Knights Corner's level 2 events need the first counter, and AMD's FLOP event needs a pair.
check known_to_libpfm skylake "hsw hsw_ep bdw bdw_ep skl clx" 4
check known_to_libpfm icelake icl 4 'c7$' 0.5
check known_to_libpfm skylake "knl knm" 2
check known_to_libpfm skylake knc 2 '[c-f].$' 2
check known_to_libpfm zen3 amd64_fam17h_zen2 6 '^0x..?03$' 2
check known_by_model alderlake "x86 GenuineIntel 6 170 4" mtl 4
check known_by_model alderlake "x86 GenuineIntel 6 189 1" lnl 4
check known_by_model sierraforest "x86 GenuineIntel 6 175 3" srf 8
check known_by_model sierraforest "x86 GenuineIntel 6 190 0" adl_n 6
check known_by_model zen3 "x86 AuthenticAMD 23 1 2" amd64_fam17h_zen1 6 '^0x..?03$' 2
check known_by_model neoverse-n1 "arm 0x41 0xd8e 0x0 0" arm_n3 6
check known_by_model neoverse-n1 "arm 0x41 0xd84 0x0 1" arm_v3 6
check known_by_model neoverse-n1 "arm 0xc0 0xac3 0x0 0" arm_ampereone 6
check known_by_model neoverse-n1 "arm 0x46 0x003 0x0 0" arm_monaka 6
check known_by_model neoverse-n1 "arm 0x41 0xd03 0x0 4" arm_ac53 6
check known_by_model neoverse-n1 "arm 0x41 0xd05 0x2 0" arm_ac55 6
check known_by_model neoverse-n1 "arm 0x41 0xd08 0x0 3" arm_ac57 6
check known_by_model neoverse-n1 "arm 0x41 0xd0b 0x4 1" arm_ac76 6
check an_unknown_cpu_gets_the_generic_presets
check every_table_is_counted_by_a_test
check flops_have_their_weights
check no_hybrid_preset_leaves_out_a_kind_of_core
check big_little_presets_sum_both_clusters
