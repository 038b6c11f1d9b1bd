#!/bin/sh
# The listing tools on a component whose events are known: tests/plugins/showcase.c.
# It stands in for the CPU component, so its events have no prefix.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

echo "components: [{name: showcase, library: '$BUILD/obj/tests/plugins/showcase.so'}]" >showcase.yaml
cat >presets.csv <<'END'
CPU,showcase
PRESET,PAPI_TOT_INS,NOT_DERIVED,APPLES,NOTE,"=counts ""fruit"", really"
PRESET,PAPI_TOT_CYC,NOT_DERIVED,PEARS
PRESET,PAPI_L1_DCM,DERIVED_ADD,LINES,CACHE:HIT
END
PAPI_DISABLE_COMPONENTS=$(sed -n 's/^  - name: //p' "$SOURCE/config/manifest.yaml" | paste -sd,)
export PAPI_MANIFEST_PATH="$PWD/showcase.yaml" PAPI_CSV_EVENT_FILE="$PWD/presets.csv" PAPI_DISABLE_COMPONENTS

# listed PATTERN COMMAND...: the names in its output, on one line.
listed() {
    pattern=$1
    shift
    run 0 "$@"
    sed -n "s/$pattern/\1/p" out | paste -sd' '
}
presets() { listed '^\(PAPI_[A-Z0-9_]*\) .*' "$@"; }
natives() { listed '^| \([A-Z][^ ]*\|    :[A-Z]*\) .*' papi_native_avail "$@" | tr -s ' '; }

# json FILTER EXPECTED COMMAND...
json() {
    need_command jq
    filter=$1 expected=$2
    shift 2
    run 0 "$@" --json
    equal "$(jq -c "$filter" out)" "$expected"
}

avail_keeps_papis_lines() {
    run 0 papi_avail
    has out '^PAPI version             : 7\.2\.0\.0$'
    has out '^PAPI_L1_DCM  0x80000000  Yes   Yes  [A-Z]'
    has out '^PAPI_L1_ICM  0x80000001  No    No   [A-Z]'
    has out '^Of 110 possible events, 3 are available, of which 1 is derived\.$'
    run 0 papi_avail -a
    has out '^PAPI_TOT_INS 0x80000032  No   [A-Z].* \(=counts "fruit", really\)$'
    has out '^Of 3 available events, 1 is derived\.$'
    run 0 papi_avail -a -d
    has out '^ Native Code\[1\]: 0x4[0-9a-f]{7} \|CACHE:HIT\|$'
}

avail_selects() {
    equal "$(presets papi_avail -c)" "PAPI_L1_DCM PAPI_TOT_INS PAPI_TOT_CYC"
    equal "$(presets papi_avail -a --l1 --tlb)" PAPI_L1_DCM
    equal "$(presets papi_avail -a -i tot_ -x cyc)" PAPI_TOT_INS
    equal "$(presets papi_avail -a -i 'LEVEL 1' -i _cyc)" "PAPI_L1_DCM PAPI_TOT_CYC"
    json '.events[0] | [.name, .code, .derived, .terms[1]]' \
        '["PAPI_L1_DCM",2147483648,"DERIVED_ADD","CACHE:HIT"]' papi_avail -a
}

avail_lists_user_events() {
    echo 'EVENT,FRUIT_OF_ALL_SORTS,DERIVED_ADD,PAPI_TOT_INS,PAPI_TOT_CYC,LDESC,"Both"' >mine.csv
    run 0 env PAPI_USER_EVENTS_FILE=mine.csv papi_avail
    has out '^  User Defined Events$'
    has out '^FRUIT_OF_ALL_SORTS 0xc0000000  Yes   Yes  Both \(PAPI_TOT_INS: =counts "fruit", really'
    has out '^Of 111 possible events, 4 are available, of which 2 are derived\.$'
}

one_event_comes_with_caveats_and_reasons() {
    run 0 papi_avail -e papi_tot_ins
    has out "^Developer's Notes: +\|=counts \"fruit\", really\|$"
    lacks out 'NOT available'
    run 0 papi_avail -e PAPI_L3_DCM
    has out '^PRESET event PAPI_L3_DCM is NOT available'
    run 0 papi_avail -e CACHE
    has out '^ Mask Info: +\|:HIT\|Found at once\|$'
    run 0 papi_native_avail -e LOCKED
    has out '^because: .*ask the gardener'
    json '.events[0].usable' false papi_native_avail -e LOCKED
    run 1 papi_native_avail -e APPLEZ
    has err 'APPLES'
}

avail_lists_another_cpu() {
    unset PAPI_CSV_EVENT_FILE
    defined=$(sed -n 's/^PRESET,\([^,]*\),.*/\1/p' "$SOURCE/config/presets/arm_ac57.csv" | sort -u)
    equal "$(presets papi_avail -a --cpu ARM_AC57 | tr ' ' '\n' | sort)" "$defined"
    run 0 papi_avail --cpu spr -e PAPI_DP_OPS
    has out '^Derived Type: +\|DERIVED_'
    equal "$(presets papi_avail -a --cpu icl)" "$(presets papi_avail -a --cpu icx)"
    run 1 papi_avail -a --cpu pentium
    has err '^  spr$'
    run 1 papi_avail --usable --cpu spr
}

native_avail_keeps_papis_box() {
    run 0 papi_native_avail -x odd
    has out '^ Native Events in Component: showcase$'
    has out '^\|            Fruit that was picked +\|$'
    has out '^\|     Units: crates +\|$'
    has out '^Total events reported: 6$'
    equal "$(grep '^|' out | grep -cv '^|.\{78\}|$')" 0
    run 0 papi_native_avail -c
    equal "$(grep -a '<NA>|$' out | tr -d ' |' | paste -sd' ')" "LOCKED<NA> :MISS<NA>"
}

native_avail_selects() {
    equal "$(natives -i FRUIT)" "APPLES PEARS"
    equal "$(natives -i fruit -x pear)" APPLES
    equal "$(natives -i cache)" "CACHE :HIT :MISS"
    equal "$(natives -i :miss)" "CACHE :MISS"
    equal "$(natives -i cache --noumasks -d --nogroups)" CACHE
    equal "$(natives --usable -x odd)" "APPLES PEARS LINES HEAT CACHE :HIT"
    equal "$(natives --usable --noqual -i opens)" CACHE
    equal "$(natives --opcm)" ""
    equal "$(natives -i RAPL:::)" ""
    has err '^papi_native_avail: rapl has no events here: disabled by PAPI_DISABLE_COMPONENTS'
    lacks err powercap
}

a_component_that_cannot_list_fails_the_listing() {
    echo 'components: [{name: showcase, options: {unreachable: yes}}]' >shut.yaml
    run 1 env PAPI_MANIFEST_PATH="$PAPI_MANIFEST_PATH:$PWD/shut.yaml" papi_native_avail
    has err 'the orchard is shut'
    has out '^Total events reported: 0$'
}

any_bytes_stay_valid_text() {
    json '.events[] | [.name, .description]' \
        '["ODD<&\">","Not UTF-8: �, a control: \u0001, and é"]' papi_native_avail -i odd
    need_command xmllint
    run 0 papi_xml_event_info
    equal "$(xmllint --xpath 'string(//event[contains(@desc, "é")]/@name)' out)" 'ODD<&">'
    equal "$(xmllint --xpath 'count(//modifier) * 10 + count(//*[@type="PRESET"]/event)' out)" 33
}

decode_quotes_for_spreadsheets() {
    run 0 papi_decode -a
    equal "$(grep -c '^PAPI_' out)" 3
    has out "^PAPI_TOT_INS,NOT_DERIVED,[^,]*,\"[^\"]+\",\"[^\"]+\",\"'=counts \"\"fruit\"\", really\",APPLES$"
    json '.events | length' 110 papi_decode
}

only_companions_are_offered() {
    equal "$(presets papi_event_chooser preset PAPI_TOT_INS)" PAPI_TOT_CYC
    has out '^Total events reported: 1$'
    equal "$(presets papi_event_chooser PRESET PAPI_L1_DCM)" ""
    run 0 papi_event_chooser NATIVE APPLES
    has out '^    0x4[0-9a-f]{7}:HIT  \|Found at once\|$'
    lacks out 'APPLES|LOCKED|MISS'
    run 1 papi_event_chooser PRESET PAPI_L1_DCM PAPI_TOT_INS
    has err 'cannot add PAPI_TOT_INS: .*both baskets are full'
    has err "^Event PAPI_TOT_INS can't be counted with others -[0-9]+$"
    run 1 papi_event_chooser NATIVE APPLES APPLES
    has err "^Event APPLES can't be counted with others -8$"
    run 1 papi_event_chooser PRESET PAPI_TOT_INS APPELS
    has err "^Event APPELS can't be found$"
    has err 'did you mean APPLES'
    json '[.events[].name]' '["PAPI_TOT_CYC"]' papi_xml_event_info -p -c showcase PAPI_TOT_INS
    run 1 papi_xml_event_info -c 99
}

command_line_prints_each_type_of_value() {
    run 0 papi_command_line PEARS HEAT
    has out '^Successfully added: PEARS$'
    has out '^PEARS : 	255 crates$'
    has out '^HEAT : 	21\.500 $'
    run 0 papi_command_line LINES
    has out ': 	32768 \(2 MiB\)$'
    run 0 papi_command_line -x PAPI_TOT_CYC
    has out ': 	0XFF$'
    run 0 papi_command_line PAPI_L1_DCM -u
    has out ': 	32798\(u\)$'
    json '[.events[] | .value * .scale]' '[2,21.5]' papi_command_line LINES HEAT
}

command_line_counts_the_rest_and_fails() {
    run 1 papi_command_line LOCKED APPLES
    has out '^Failed adding: LOCKED$'
    has out '^because: .*ask the gardener'
    has out '^APPLES : 	100 $'
    has err 'The shed is locked'
}

component_avail_gives_reasons() {
    run 0 papi_component_avail
    has out '^   \\-> Disabled: .*PAPI_DISABLE_COMPONENTS'
    equal "$(sed -n '/^Active/,$ s/^Name: *\([^ ]*\).*/\1/p' out)" showcase
    has out '^ {32}Native: 7, Preset: 3, Counters: 2$'
    has out '^  The shed is locked\.$'
    lacks out 'What limits perf_event'
    json '[.components[] | select(.active) | .name, .pmus[0]]' '["showcase","showcase"]' papi_component_avail
}

config_is_shown_with_origins() {
    run 0 papi_component_avail --check-config
    has out '^showcase:$'
    has out "^  library: .*showcase.so +# $PAPI_MANIFEST_PATH:1$"
    has out '^  enabled: false +# PAPI_DISABLE_COMPONENTS'
    json '.settings[] | select(.component == "showcase" and .key == "lazy") | .origin' '"default"' \
        papi_component_avail --check-config
}

# config_is_refused ENTRY MESSAGE
config_is_refused() {
    printf 'components:\n  - {name: showcase, %s}\n' "$1" >wrong.yaml
    run 1 env PAPI_MANIFEST_PATH="$PAPI_MANIFEST_PATH:$PWD/wrong.yaml" papi_component_avail --check-config
    has err "wrong.yaml:2: .*$2"
}

check avail_keeps_papis_lines
check avail_selects
check avail_lists_user_events
check one_event_comes_with_caveats_and_reasons
check avail_lists_another_cpu
check native_avail_keeps_papis_box
check native_avail_selects
check a_component_that_cannot_list_fails_the_listing
check any_bytes_stay_valid_text
check decode_quotes_for_spreadsheets
check only_companions_are_offered
check command_line_prints_each_type_of_value
check command_line_counts_the_rest_and_fails
check component_avail_gives_reasons
check config_is_shown_with_origins
check config_is_refused 'enabeld: no' enabled
check config_is_refused 'options: {unreachabel: yes}' unreachable
check config_is_refused 'library: absent.so' 'cannot find'
check config_is_refused 'library: wrong.yaml' 'cannot load'
