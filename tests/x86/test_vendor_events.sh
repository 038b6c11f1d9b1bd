#!/bin/sh
# From the vendor's name to the encoding that reaches the counter. `make check-encodings` compares
# whole tables with perf.
# Models: skylake-sp sapphirerapids graniterapids alderlake* zen3 zen5
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/x86_guest.sh"

count=$BUILD/obj/tests/programs/perf_count

# reaches ENCODING NAME...: each counts 3 for an instruction while only that encoding does.
reaches() {
    with_rates "$1=3"
    encoding=$1
    shift
    for name; do
        run 0 "$count" -w instructions "$name"
        near "$(awk 'NR == 1 { first = $NF } NR == 2 { print $NF / first }' out)" 3 0.01
    done
    with_rates "$encoding=0"
}

fixed_counters_count() {
    run 0 "$count" -w inst_retired.any cpu_clk_unhalted.thread CPU_CLK_UNHALTED:REF_TSC topdown.slots
    # shellcheck disable=SC2046
    set -- $(cut -d' ' -f2 out)
    between "$1" 1000000 1100000
    near "$2" $((2 * $1)) 20000
    near "$3" "$1" 10000
    near "$4" $((12 * $1)) 120000
}

a_hybrid_sums_each_kinds_own_encoding() {
    with_rates 0x11c4=3 0x7ec4=5 0x20d1=7
    for case in 0:'3 3 7' 1:'5 0 0'; do
        run 0 taskset -c "${case%:*}" "$count" -w inst_retired.any BR_INST_RETIRED:COND:u \
            cpu_core/br_inst_retired.cond/ mem_load_retired.l3_miss
        equal "$(awk 'NR == 1 { first = $NF; next } { printf "%.0f\n", $NF / first }' out | xargs)" "${case#*:}"
    done
    run 0 "$count" -w -o 100000 inst_retired.any
    run 1 "$count" cpu_atom/mem_load_retired.l3_miss/
    has out 'an event of cpu_core, and not of cpu_atom'
}

no_preset_reads_a_table() {
    run 0 strace -o calls -e trace=openat "$BUILD/obj/tests/programs/count_presets" "$1"
    has calls /presets/
    lacks calls papi/events
}

perf_agrees() { "$SOURCE/tests/x86/compare-encodings" "$@"; }

case $GUEST_CPU in
skylake-sp)
    check no_preset_reads_a_table skx
    check perf_agrees cycle_activity.stalls_l3_miss machine_clears.count frontend_retired.l2_miss \
        offcore_response.all_rfo.l3_hit.any_snoop cpu_clk_unhalted.ref_tsc uops_retired.total_cycles
    ;;
sapphirerapids)
    # libpfm4 4.13 gives this name the encoding of the total slots.
    check reaches 0x4a4 topdown.bad_spec_slots TOPDOWN:BAD_SPEC_SLOTS:u spr::TOPDOWN:BAD_SPEC_SLOTS
    ;;
graniterapids)
    check reaches 0x20d1 mem_load_retired.l3_miss MEM_LOAD_RETIRED:L3_MISS
    check reaches 0x12a ocr.demand_data_rd.any_response
    check fixed_counters_count
    ;;
alderlake) check a_hybrid_sums_each_kinds_own_encoding ;;
alderlake-pcores) check reaches 0x11c4 br_inst_retired.cond cpu/br_inst_retired.cond/ cpu/event=0xc4,umask=0x11/ ;;
zen3) check perf_agrees fp_ret_sse_avx_ops.all ic_tag_hit_miss.instruction_cache_miss ex_ret_instr ;;
zen5) check reaches 0x1000001a0 de_no_dispatch_per_slot.no_ops_from_frontend ;;
esac
