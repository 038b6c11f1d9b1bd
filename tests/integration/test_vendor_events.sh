#!/bin/sh
# The vendors' events on made-up machines: extra registers, uncores and Arm, which no guest has, and
# tables that are missing or damaged.
# shellcheck disable=SC2034
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/machine.sh"
. "$SOURCE/tests/support/presets.sh"

# opens COMPONENT EVENT "TYPE CONFIG..."...: exactly those, on whichever CPUs.
opens() {
    run 0 count_component "$1" "$2"
    shift 2
    equal "$(counted_events | sed -E 's/ (leads|in=).*//' | sort -u | paste -sd,)" "$(IFS=,; echo "$*")"
}

# refuses EVENT REGEX
refuses() {
    run 1 on_fake_perf "$BUILD/obj/tests/programs/perf_count" "$1"
    has out "$2"
}

# format PMU TERM BITS
format() { echo "$3" >"machine/devices/$1/format/$2"; }

# own_table PATTERN ROW: makes a table of one row, with | for a tab, and selects it.
own_table() {
    mkdir -p tables
    printf '# Papillon CPU map, format 1\nmine\t%s\n' "$1" >tables/cpus.map
    { echo '# Papillon event table, format 1' && echo "$2" | tr '|' '\t'; } >tables/mine.events
    export PAPI_EVENT_TABLES="$PWD/tables"
}

spellings_and_modifiers_agree() {
    make_machine graniterapids
    for name in uops_issued.any:c=2:i UOPS_ISSUED:ANY:i=1:c=2 'UOPS_ISSUED : u : c=2 : ANY : i : t=0' \
        uops_issued.any/cmask=2,inv/u cpu/inv,UOPS_ISSUED.ANY,cmask=2/ cpu/uops_issued.any/:c=2:i; do
        opens perf_event "$name" '4 0x28001ae'
    done
    opens perf_event cycle_activity.stalls_total:c=0 '4 0x4a3'
    run 0 count_component perf_event MEM_LOAD_RETIRED:L3_MISS:k
    counted_events >opened
    has opened '^4 0x20d1 .*exclude_user'
    refuses uops_issued.any:c=256 'cmask=0x100 does not fit'
    refuses cpu/uops_issued.any,instructions/ 'more than one event'
    refuses mem_load_retired.l3_mis 'did you mean .*mem_load_retired.l3_miss'
    # libpfm4 goes by the real CPU, and answers first if it knows the event.
    refuses MEM_LOAD_RETIRED:L3_MISS:L3_HIT 'valid modifier.*To combine masks|invalid combination'
    refuses MEM_LOAD_RETIRED 'needs a mask'
}

extra_registers_are_set() {
    make_machine graniterapids
    opens perf_event ocr.demand_data_rd.any_response '4 0x12a config1=0x10001'
    opens perf_event OCR:DEMAND_DATA_RD_ANY_RESPONSE '4 0x12a config1=0x10001'
    opens perf_event mem_trans_retired.load_latency_gt_32:pp:period=99 '4 0x1cd config1=0x20'
    opens perf_event mem_trans_retired.load_latency_gt_32:ldlat=9:pp:period=99 '4 0x1cd config1=0x9'
    refuses frontend_retired.dsb_miss 'no event or term .frontend'
    format cpu frontend config1:0-23
    opens perf_event frontend_retired.dsb_miss '4 0x3c6 config1=0x11'
}

uncore_events_sum_their_boxes() {
    make_machine sapphirerapids
    counts='20:0xcf05=1 21:0xcf05=10'
    for name in unc_m_cas_count.rd UNC_M_CAS_COUNT:RD uncore_imc/unc_m_cas_count.rd/ imc/unc_m_cas_count.rd/; do
        opens perf_event_uncore $name '20 0xcf05' '21 0xcf05'
        equal "$(cat out)" 22
    done
    opens perf_event_uncore imc_1/unc_m_cas_count.rd/:cpu=2 '21 0xcf05'
    equal "$(cat out)" 10
    format uncore_imc_0 thresh config:24-31
    opens perf_event_uncore uncore_imc_0/unc_m_cas_count.rd/c=3 '20 0x300cf05'
    refuses power/unc_m_cas_count.rd/ 'an event of uncore_imc, and not of power'
    refuses unc_cha_clockticks 'an event of uncore_cha, and the kernel offers no such PMU'
    run 0 count_component perf_event_uncore
    has out '^unc_m_cas_count.wr$'
    lacks out '^unc_cha'
    make_machine zen4
    opens perf_event_uncore umc_cas_cmd.wr '20 0x20a' '21 0x20a'
    opens perf_event_uncore l3_lookup_state.l3_miss '12 0x104'
}

an_uncore_event_has_the_vendors_scale() {
    make_machine skylake
    run 0 on_fake_perf "$BUILD/obj/tests/programs/perf_count" -e llc_misses.mem_read
    has out 'scale=64 unit=Bytes'
}

the_vendor_wins_over_libpfm_on_an_uncore() {
    [ "$(uname -m)" = x86_64 ] || skip "libpfm4 has Intel's tables only on x86"
    make_machine skylake
    own_table 'GenuineIntel-*' 'unc_m_cas_count.rd|uncore_imc|event=4,umask=7|memory'
    fake=LIBPFM_ENCODE_INACTIVE=1
    opens perf_event_uncore skx_unc_imc1::UNC_M_CAS_COUNT:RD '21 0x704'
    opens perf_event_uncore skx_unc_imc1::UNC_M_CAS_COUNT:WR '21 0xc04'
}

a_device_is_known_by_its_identifier() {
    make_machine sapphirerapids
    own_table system 'ddr.reads|uncore_imc|event=7|memory|compat=v[23]'
    refuses ddr.reads 'unknown event'
    echo v2 >machine/devices/uncore_imc_0/identifier
    echo v21 >machine/devices/uncore_imc_1/identifier
    opens perf_event_uncore ddr.reads '20 0x7'
}

each_kind_of_arm_core_has_its_table() {
    make_machine neoverse-v2
    opens perf_event STALL_BACKEND_MEM '8 0x4005'
    cp -r machine/devices/armv8_pmuv3_0 machine/devices/armv8_pmuv3_1
    echo 0 >machine/devices/armv8_pmuv3_0/cpus
    echo 1 >machine/devices/armv8_pmuv3_1/cpus
    echo 9 >machine/devices/armv8_pmuv3_1/type
    for core in 0:d4f 1:d0c; do
        mkdir -p "machine/cpu/cpu${core%:*}/regs/identification"
        echo "0x00000000410f${core#*:}0" >"machine/cpu/cpu${core%:*}/regs/identification/midr_el1"
    done
    opens perf_event stall_backend_mem '8 0x4005'
    opens perf_event br_pred '8 0x12' '9 0x12'
}

events_are_listed_by_topic() {
    make_machine zen4
    run 0 on_fake_perf papi_native_avail --noqual
    sed -n '/^ Topic: floating point$/,/^ Topic: [^f]/p' out >topic
    has topic '^\| fp_ret_sse_avx_ops.all '
    lacks topic '^\| ls_'
    run 0 on_fake_perf papi_native_avail --json -e fp_ret_sse_avx_ops.all
    has out '"topic": "floating point"'
}

another_cpus_events_are_listed() {
    run 0 papi_native_avail --cpu amdzen5 -i flops -x mac
    has out '^ Topic: floating point$'
    has out '^\| fp_ret_sse_avx_ops.div_flops '
    lacks out 'mac_flops|ex_ret'
    run 0 papi_native_avail --cpu sapphirerapids -e TOPDOWN:BAD_SPEC_SLOTS:c=1:u
    has out '^Config: +0x10004a4$'
    run 0 papi_native_avail --cpu alderlake --json -e br_inst_retired.cond
    equal "$(sed -n 's/.*"config": "\(.*\)",/\1/p' out | xargs)" '0x7ec4 0x11c4'
    run 1 papi_native_avail --cpu amdzen5 -e topdown.slots
    run 1 papi_native_avail --cpu sapphirerapids -e MEM_LOAD_RETIRED:L3_MISS:L3_HIT
}

a_cpu_without_a_table_is_told_the_remedy() {
    make_machine graniterapids
    be_model x86 GenuineIntel 6 238 1
    refuses mem_load_retired.l9_miss 'no table .* for this CPU, GenuineIntel-6-EE-1; .papi_import_events'
    own_table 'GenuineIntel-6-EE-*' 'mem_load_retired.l9_miss|cpu|event=9|cache'
    opens perf_event mem_load_retired.l9_miss '4 0x9'
}

a_damaged_table_is_named_and_spoils_nothing_else() {
    make_machine graniterapids
    own_table 'GenuineIntel-*' 'a.c|cpu|event=0x12'
    truncate -s -2 tables/mine.events
    refuses a.c 'mine.events is cut short'
    run 0 count_component perf_event instructions cpu/event=1/
    PAPI_EVENT_TABLES=$PWD/machine
    refuses uops_issued.any 'PAPI_EVENT_TABLES names .*machine, which has no cpus.map'
}

a_users_preset_may_name_the_vendors_events() {
    make_machine graniterapids
    printf 'CPU,generic\nPRESET,PAPI_L3_TCM,NOT_DERIVED,MEM_LOAD_RETIRED:L3_MISS\n' >mine.csv
    run 0 on_fake_perf PAPI_USER_EVENTS_FILE=mine.csv "$BUILD/obj/tests/programs/perf_count" PAPI_L3_TCM
    has perf.log 'config=0x20d1 '
}

check spellings_and_modifiers_agree
check extra_registers_are_set
check uncore_events_sum_their_boxes
check an_uncore_event_has_the_vendors_scale
check the_vendor_wins_over_libpfm_on_an_uncore
check a_device_is_known_by_its_identifier
check each_kind_of_arm_core_has_its_table
check events_are_listed_by_topic
check another_cpus_events_are_listed
check a_cpu_without_a_table_is_told_the_remedy
check a_damaged_table_is_named_and_spoils_nothing_else
check a_users_preset_may_name_the_vendors_events
