#!/bin/sh
# papi_import_events, on a small source in perf's format that is written here.
. "$SOURCE/tests/support/tap.sh"

make_source() {
    arch=linux/tools/perf/pmu-events/arch
    mkdir -p $arch/x86/lake $arch/x86/stray $arch/arm64/arm/neoverse-v3 $arch/arm64/maker/soc/sys $arch/s390
    cat >$arch/x86/mapfile.csv <<'END'
Family-model,Version,Filename,EventType
GenuineIntel-6-(E0|F[12]),v1,lake,core
GenuineIntel-6-E1-[0-3],v1,lake,core
END
    cat >$arch/x86/lake/floating-point.json <<'END'
[{"EventName": "FP.WIDE", "EventCode": "0xc7", "UMask": "0x80", "CounterMask": "12", "Invert": "1",
  "EdgeDetect": "1", "Errata": "LK007", "BriefDescription": "Wide\n  operations"},
 {"EventName": "OCR.READ.DRAM", "EventCode": "0x2A,0x2B", "UMask": "0x1", "MSRIndex": "0x1a6,0x1a7",
  "MSRValue": "0x73C000001", "Deprecated": "1"},
 {"EventName": "FRONT.MISS", "EventCode": "0xc6", "UMask": "0x1", "MSRIndex": "0x3F7", "MSRValue": "0x11"},
 {"EventName": "LOAD.SLOW", "EventCode": "0xcd", "UMask": "0x1", "MSRIndex": "0x3F6", "MSRValue": "0x80"},
 {"EventName": "INST_RETIRED.ANY", "Counter": "Fixed counter 0", "UMask": "0x1"},
 {"EventName": "UNC_M.READS", "Unit": "iMC", "EventCode": "0x4", "ExtSel": "1", "UMask": "0x3",
  "Filter": "config1=0x40", "ScaleUnit": "64Bytes"},
 {"EventName": "ODD.REGISTER", "EventCode": "0x1", "MSRIndex": "0x999", "MSRValue": "0x1"},
 {"EventName": "ODD.FIELD", "EventCode": "0x1", "Sharpen": "1"},
 {"MetricName": "Width", "MetricExpr": "FP.WIDE /\n INST_RETIRED.ANY", "MetricGroup": "Flops;Summary",
  "ScaleUnit": "100%", "MetricThreshold": "Width > 0.2", "MetricConstraint": "NO_GROUP_EVENTS",
  "BriefDescription": "Share of wide operations"}]
END
    echo '{"Flops": "Arithmetic"}' >$arch/x86/lake/metricgroups.json
    echo '[]' >$arch/x86/stray/none.json
    echo '0x00000000410fd830,v1,arm/neoverse-v3,core' >$arch/arm64/mapfile.csv
    cat >$arch/arm64/common.json <<'END'
[{"EventName": "STALL", "EventCode": "0x3C", "BriefDescription": "Stalls"},
 {"MetricName": "stalled", "MetricExpr": "STALL / CPU_CYCLES", "ScaleUnit": "1x"}]
END
    cat >$arch/arm64/arm/neoverse-v3/stall.json <<'END'
[{"ArchStdEvent": "stall", "Errata": "Errata 1"}, {"ArchStdEvent": "MISSING"},
 {"ArchStdEvent": "stalled", "MetricExpr": "STALL / 2"}]
END
    echo '[{"EventName": "ddr.reads", "EventCode": "7", "Unit": "soc_ddr", "Compat": "v2"}]' \
        >$arch/arm64/maker/soc/sys/memory.json
}

# rows_are FILE: its rows, with | for a tab, are standard input.
rows_are() { grep -v '^#' "$1" | tr '\t' '|' >rows && diff - rows; }

each_field_reaches_the_table() {
    make_source
    run 0 papi_import_events -o tables linux
    rows_are tables/lake.events <<'END'
fp.wide|cpu|event=0xc7,umask=0x80,cmask=0xc,inv=1,edge=1|floating point||LK007|Wide operations
front.miss|cpu|event=0xc6,umask=1,frontend=0x11|floating point
inst_retired.any|cpu|event=0xc0|floating point|fixed
load.slow|cpu|event=0xcd,umask=1,ldlat=0x80|floating point
ocr.read.dram|cpu|event=0x2a,umask=1,offcore_rsp=0x73c000001|floating point|deprecated
unc_m.reads|uncore_imc|event=0x104,umask=3,config1=0x40|floating point|scale=64Bytes
END
    rows_are tables/lake.metrics <<'END'
Width|cpu|FP.WIDE / INST_RETIRED.ANY|Flops;Summary|100%|Width > 0.2|constraint=NO_GROUP_EVENTS|Share of wide operations
Flops|group||||||Arithmetic
END
    echo 'stall|cpu|config=0x3c|stall||Errata 1|Stalls' | rows_are tables/neoverse-v3.events
    echo 'stalled|cpu|STALL / 2||1x' | rows_are tables/neoverse-v3.metrics
    echo 'ddr.reads|soc_ddr|event=7|memory|compat=v2' | rows_are tables/soc-sys.events
}

it_says_what_it_left_out() {
    make_source
    run 0 papi_import_events -o tables linux/tools/perf/pmu-events
    tr '\n' ' ' <out >said
    has said 'MSRIndex 0x999 is not known: +lake: odd.register'
    has said 'field Sharpen is not known: +lake: odd.field'
    has said 'ArchStdEvent is not defined: +neoverse-v3: MISSING'
    has said 'gives the folder no CPU: +x86: stray'
    has said 'only x86 and arm64 are imported: +arch: s390'
}

the_map_chooses_by_model_and_stepping() {
    make_source
    run 0 papi_import_events -o tables linux
    export PAPI_EVENT_TABLES=tables
    for cpu in GenuineIntel-6-E0-9:lake GenuineIntel-6-F2:lake GenuineIntel-6-E1-3:lake \
        arm-41-d83-r0p0:neoverse-v3 arm-41-d84-r0p1:neoverse-v3 'Neoverse V3:neoverse-v3' \
        GenuineIntel-6-8F-8:sapphirerapids; do
        run 0 papi_native_avail --cpu "${cpu%:*}" --json -i nothing
        has out "\"cpu\": \"${cpu#*:}\""
    done
    for cpu in GenuineIntel-6-E1-4 GenuineIntel-6-E GenuineIntel-6-F3; do
        run 1 papi_native_avail --cpu $cpu
        has err '^  lake$'
    done
}

facts_only_leaves_out_the_descriptions() {
    make_source
    run 0 papi_import_events --facts-only --only lake -o tables linux
    equal "$(echo tables/*)" 'tables/cpus.map tables/lake.events tables/lake.metrics'
    cat tables/lake.* >all
    lacks all 'operations|Arithmetic'
}

files_saved_on_windows_give_the_same_tables() {
    make_source
    run 0 papi_import_events -o clean linux
    find linux -type f -exec sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' {} +
    run 0 papi_import_events -o tables linux
    diff -r clean tables
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' tables/*
    run 0 env PAPI_EVENT_TABLES=tables papi_native_avail --cpu GenuineIntel-6-E0 -e fp.wide
    has out '^Config: +0xc8480c7$'
    has out '^Note: .*errata LK007'
}

a_failed_import_changes_nothing() {
    make_source
    run 0 papi_import_events -o tables linux
    cp -r tables before
    sed -i s/0x3C/0x3D/ $arch/arm64/common.json
    echo '[{"EventName": "A",}]' >$arch/x86/lake/broken.json
    run 1 papi_import_events -o tables linux
    has err 'lake/broken.json:1: '
    diff -r before tables
    run 1 papi_import_events -o tables before
    has err 'neither a kernel tree'
    run 1 papi_import_events -o tables $arch/x86/mapfile.csv
    has err 'not a folder'
}

the_sites_import_goes_before_the_shipped_tables() {
    make_source
    sed -i 's/(E0|F\[12\])/8F/' $arch/x86/mapfile.csv
    mkdir site
    cp -a "$STAGE/bin" "$STAGE/lib" "$STAGE/etc" site
    ln -s "$STAGE/share" site/share
    run 0 site/bin/papi_import_events linux
    run 0 site/bin/papi_native_avail --cpu GenuineIntel-6-8F-8 -e fp.wide
    has out "of lake, from $PWD/site/etc/papi/events"
    run 0 site/bin/papi_native_avail --cpu amdzen4 -e ex_ret_instr
}

the_shipped_tables_hold_only_facts() {
    for table in "$SOURCE"/config/events/*.events; do has "$table" '^# .* pmu-events|perf/pmu-events'; done
    awk -F '\t' 'NF > (FILENAME ~ /metrics$/ ? 7 : 6)' "$SOURCE"/config/events/* >described
    lacks described .
}

check each_field_reaches_the_table
check it_says_what_it_left_out
check the_map_chooses_by_model_and_stepping
check facts_only_leaves_out_the_descriptions
check files_saved_on_windows_give_the_same_tables
check a_failed_import_changes_nothing
check the_sites_import_goes_before_the_shipped_tables
check the_shipped_tables_hold_only_facts
