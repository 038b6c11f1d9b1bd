#!/bin/sh
# From an event's name to the encoding that reaches the counter, and each model's table of presets.
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/x86_guest.sh"

count=$BUILD/obj/tests/programs/perf_count

# rates_are "RATE..." ARGUMENT...: perf_count gives those multiples of its first event, to 1%.
rates_are() {
    rates=$1
    shift
    run 0 "$@"
    awk -v rates="$rates" 'BEGIN { count = split(rates, rate) } NR == 1 { first = $NF }
        { error = $NF / first - rate[NR]; if (error * error > (rate[NR] / 100) ^ 2) wrong = 1 }
        END { exit wrong || NR != count }' out || fail "not in the ratios $rates: $(cat out)"
}

# TABLE
the_model_gets_its_table() {
    run 0 "$BUILD/obj/tests/programs/count_presets" "$1"
    has out '^PAPI_TOT_INS [1-9]'
}

terms_fill_the_bits_that_sysfs_names() {
    with_rates 0x100001ea0=2 0x28000c0=3 0x76=4 0xc3=5
    rates_are '1 2 3 4' "$count" -w instructions 'cpu/event=0x1a0, umask=30/' \
        CPU/Instructions,inv,cmask=2/u cpu/config=0x76,name=mine/
    rates_are '1 5' "$count" -w instructions r00c3:cpu=0
    rates_are '1 4' "$count" -w instructions cpu/cycles/
    run 0 "$count" -l
    has out '^cpu/instructions/$'
}

modifiers_choose_the_modes() {
    run 0 "$count" cpu/instructions/u cpu/instructions/k cpu/instructions/:u=1:k=1
    # shellcheck disable=SC2046
    set -- $(cut -d' ' -f2 out)
    between "$2" $((10 * $1)) 100000000
    near "$3" $(($1 + $2)) $(($1 / 2))
}

libpfm_names_take_masks_and_modifiers() {
    with_rates 0x200010e=3
    rates_are '1 3 2' "$count" -w inst_retired.any_p skx::UOPS_ISSUED:ANY:u:c=2 perf::CYCLES
    run 1 "$count" MEM_LOAD_RETIRED
    has out '^error -22: .*needs a mask'
    run 1 "$count" MEM_LOAD_RETIRED:NO_SUCH
    has out '^error -7: .*libpfm4 refuses'
}

p_cores_alone_get_the_servers_table_without_half_precision() {
    run 1 "$BUILD/obj/tests/programs/count_presets" gnr
    equal "$(cut -d: -f1 err | xargs)" "PAPI_HP_OPS PAPI_VEC_HP"
}

a_hybrid_does_not_get_the_table_of_its_p_cores() {
    run 1 "$BUILD/obj/tests/programs/count_presets" gnr
    equal "$(cut -d' ' -f1 out | xargs)" "PAPI_TOT_INS PAPI_TOT_CYC PAPI_REF_CYC"
}

a_hybrids_events_count_on_the_kinds_of_core_that_they_name() {
    with_rates 0:0xc4=3 1:0xc4=5
    set -- instructions rc4 cpu_core/event=0xc4/ cpu_atom/event=0xc4/
    for multiplex in '' -m; do
        rates_are '1 3 3 0' taskset 1 "$count" -w $multiplex "$@"
        rates_are '1 5 0 5' taskset 2 "$count" -w $multiplex "$@"
    done
    rates_are '1 5 5' taskset 2 "$count" -w -c 1 instructions rc4 cpu_atom/event=0xc4/
    run 1 "$count" cpu/event=1/
    has out 'no PMU named cpu.*cpu_atom/event=1/'
    run 1 "$count" cpu_atom/event=1/:cpu=0
    has out 'another kind of core'
}

a_kernel_without_the_merge_event_is_reported() {
    run 0 setarch --uname-2.6 papi_stat -e PAPI_FP_OPS true
    has err 'PAPI_FP_OPS: this kernel is older than Linux 5\.6'
}

# MASK: of the fills from beyond level 3.
the_caches_group_has_level_3() {
    with_rates "$1"43=0.004
    run 0 papi_stat -g caches true
    has err '(3\.9[0-9]*|4(\.0[0-9]*)?) .*L3 misses|L3 misses.* (3\.9|4)'
}

case $GUEST_CPU in
skylake-sp)
    check the_model_gets_its_table skx
    check libpfm_names_take_masks_and_modifiers
    ;;
icelake-sp) check the_model_gets_its_table icx ;;
sapphirerapids) check the_model_gets_its_table spr ;;
emeraldrapids | graniterapids) check the_model_gets_its_table gnr ;;
alderlake-pcores) check p_cores_alone_get_the_servers_table_without_half_precision ;;
alderlake)
    check the_model_gets_its_table adl
    check a_hybrid_does_not_get_the_table_of_its_p_cores
    check a_hybrids_events_count_on_the_kinds_of_core_that_they_name
    ;;
zen3)
    check the_model_gets_its_table amd64_fam19h_zen3
    check the_caches_group_has_level_3 0x5c
    ;;
zen4)
    check the_model_gets_its_table amd64_fam19h_zen4
    check terms_fill_the_bits_that_sysfs_names
    check modifiers_choose_the_modes
    check a_kernel_without_the_merge_event_is_reported
    ;;
zen5)
    check the_model_gets_its_table amd64_fam1ah_zen5
    check the_caches_group_has_level_3 0xdc
    ;;
esac
