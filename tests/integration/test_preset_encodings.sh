#!/bin/sh
# Every x86 preset, and every Arm one that needs no libpfm4, on stand-in machines. The other Arm
# tables are in tests/guest/test_presets.sh.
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
        grep -qw "$table" "$0" "$SOURCE/tests/guest/test_presets.sh" || fail "none counts $table"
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
    for table in skx icx spr gnr; do
        if [ $table = gnr ]; then count_table gnr; else count_table $table LIBPFM_FORCE_PMU=$table; fi
        weighs PAPI_FP_OPS 1 1 2 4 4 8 8 16
        weighs PAPI_DP_OPS 1 0 2 0 4 0 8
        weighs PAPI_SP_OPS 0 1 0 4 0 8 0 16
        weighs PAPI_FP_INS 1 1 1 1 1 1 1 1
        weighs PAPI_VEC_INS 0 0 1 1 1 1 1 1
        weighs PAPI_VEC_DP 0 0 1 0 1 0 1
        weighs PAPI_VEC_SP 0 0 0 1 0 1 0 1
    done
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

# 1000 branches: 600 conditional ones, of which 450 are taken and 20 mispredicted.
branches_add_up() {
    equal "$(for kind in INS CN UCN TKN NTK MSP PRC; do value_of PAPI_BR_$kind; done | xargs)" \
        "1000 600 400 450 150 20 580"
}

amd_branches_add_up() {
    make_machine zen5
    count_table amd64_fam1ah_zen5 \
        FAKE_PERF_COUNTS="4:0xc2=1000 4:0xd1=600 4:0xc4=850 4:0x1000000c7=20"
    branches_add_up
}

zen_4_counts_the_same_events_without_libpfm() {
    need_x86
    make_machine zen4
    count_table amd64_fam19h_zen4 LIBPFM_FORCE_PMU=amd64_fam19h_zen4
    opened_configs >by_name
    run 1 on_fake_perf LIBPFM_DISABLED_PMUS=amd64_fam17h_zen2,amd64_fam19h_zen3,amd64_fam19h_zen4 \
        "$BUILD/obj/tests/programs/count_presets" amd64_fam1ah_zen5
    equal "$(cut -d: -f1 err | xargs)" "PAPI_SP_OPS PAPI_DP_OPS"
    opened_configs | diff by_name -
}

# The performance cores have type 4, and the efficiency cores 10.
hybrid_presets_sum_both_kinds_of_core() {
    make_machine alderlake
    count_table adl FAKE_PERF_COUNTS="0:0x400000001=5000 0:0xa00000001=70
        4:0xc4=900 4:0x11c4=540 4:0x01c4=405 4:0x11c5=18
        10:0xc4=100 10:0x7ec4=60 10:0xfec4=45 10:0x7ec5=2"
    equal "$(value_of PAPI_TOT_INS)" 5070
    branches_add_up
}

no_hybrid_preset_leaves_out_a_kind_of_core() {
    grep -hE '^PRESET.*cpu_(core|atom)/' "$STAGE"/share/papi/presets/*.csv >hybrid
    grep -v 'cpu_core/.*cpu_atom/' hybrid >one_sided || true
    lacks one_sided .
}

only_alder_lake_without_efficiency_cores_gets_the_server_table() {
    known_by_model graniterapids "x86 GenuineIntel 6 151 5" gnr 4 'c7$' 0.5
    make_machine alderlake
    run 1 on_fake_perf "$BUILD/obj/tests/programs/count_presets" gnr
    equal "$(cut -d' ' -f1 out | xargs)" "PAPI_TOT_INS PAPI_TOT_CYC PAPI_REF_CYC"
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
check known_to_libpfm skylake "hsw hsw_ep bdw bdw_ep skl skx clx" 4
check known_to_libpfm icelake "icl icx spr" 4 'c7$' 0.5
check known_to_libpfm skylake "knl knm" 2
check known_to_libpfm skylake knc 2 '[c-f].$' 2
check known_to_libpfm zen3 "amd64_fam17h_zen2 amd64_fam19h_zen3 amd64_fam19h_zen4" 6 '^0x..?03$' 2
check known_by_model graniterapids "x86 GenuineIntel 6 173 1" gnr 4 'c7$' 0.5
check known_by_model alderlake "x86 GenuineIntel 6 151 2" adl 4
check known_by_model alderlake "x86 GenuineIntel 6 170 4" mtl 4
check known_by_model alderlake "x86 GenuineIntel 6 189 1" lnl 4
check known_by_model zen5 "x86 AuthenticAMD 26 2 1" amd64_fam1ah_zen5 6 '^0x..?03$' 2
check known_by_model neoverse-n1 "arm 0x41 0xd03 0x0 4" arm_ac53 6
check known_by_model neoverse-n1 "arm 0x41 0xd05 0x2 0" arm_ac55 6
check known_by_model neoverse-n1 "arm 0x41 0xd08 0x0 3" arm_ac57 6
check known_by_model neoverse-n1 "arm 0x41 0xd0b 0x4 1" arm_ac76 6
check an_unknown_cpu_gets_the_generic_presets
check every_table_is_counted_by_a_test
check flops_have_their_weights
check amd_branches_add_up
check zen_4_counts_the_same_events_without_libpfm
check hybrid_presets_sum_both_kinds_of_core
check no_hybrid_preset_leaves_out_a_kind_of_core
check only_alder_lake_without_efficiency_cores_gets_the_server_table
check big_little_presets_sum_both_clusters
