#!/bin/sh
# What every command has in common: help, man page, completion, and how it fails.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

COMPLETIONS=$STAGE/share/bash-completion/completions

# Every command with a completion is built on common/command.
each_tool() { for file in "$COMPLETIONS"/*; do "$@" "${file##*/}"; done; }

help_and_manual_agree() {
    run 0 "$1" --help
    has out "^Usage: $1 "
    equal "$(cat err)" ""
    sed -n 's/^  \(-., \|    \)\(--[a-z0-9-]*\).*/\2/p' out >options
    has options '^--version$'
    sed 's/\\-/-/g' "$STAGE/share/man/man1/$1.1" >manual
    while read -r option; do has manual "fB$option.fR"; done <options
}

manual_is_valid() {
    need_command groff
    run 0 groff -man -ww -z "$STAGE/share/man/man1/$1.1"
    equal "$(cat err)" ""
}

every_program_has_a_version_and_a_manual() {
    for program in "$STAGE"/bin/*; do
        run 0 "$program" --version
        has out "^${program##*/} \(Papillon\) [0-9]"
        has "$STAGE/share/man/man1/${program##*/}.1" "^.TH ${program##*/} 1"
    done
}

fails_if_output_is_lost() {
    if "$1" --help >/dev/full 2>err; then fail "$1 ignored a full disk"; fi
    has err "^$1: cannot write to standard output"
}

a_lost_listing_is_a_failure() {
    if papi_native_avail >/dev/full 2>err; then fail "a full disk was ignored"; fi
    has err "cannot write to standard output"
}

# refused MESSAGE COMMAND...
refused() {
    message=$1
    shift
    run 1 "$@"
    has err "$message"
    equal "$(cat out)" ""
}

mistakes_are_named() {
    refused 'unknown option --jsno; did you mean --json\?' papi_avail --jsno
    refused 'unknown option -q$' papi_avail -aq
    refused '^papi_avail: -e needs a value: EVENT' papi_avail -e
    refused '^papi_avail: --json takes no value' papi_avail --json=yes
    refused "unexpected argument 'PAPI_TOT_INS'" papi_avail PAPI_TOT_INS
    for count in 0 -1 1e3 1,000 '' 99999999999999999999; do
        refused "-t takes a whole number from 1 to 100000000, not '$count'" papi_cost -t "$count"
    done
    refused 'at least one event' papi_command_line
    refused 'PRESET or NATIVE' papi_event_chooser PAPI_TOT_INS
}

# completes LINE LAST-PART EXPECTED: LAST-PART is what readline would replace.
completes() {
    # shellcheck disable=SC2016
    equal "$(bash -c '. "$0"; COMP_LINE=$1 COMP_POINT=${#1}; _papillon_complete "${1%% *}" "$2"
                      echo "${COMPREPLY[*]}"' "$COMPLETIONS/${1%% *}" "$1" "$2")" "$3"
}

bash_completes_options_and_events() {
    need_command bash
    echo "components: [{name: showcase, library: '$BUILD/obj/tests/plugins/showcase.so'}]" >site.yaml
    export PAPI_MANIFEST_PATH="$PWD/site.yaml"
    completes "papi_avail --us" --us --usable
    completes "papi_avail -a --cpu amd64_fam19h" amd64_fam19h "amd64_fam19h_zen3 amd64_fam19h_zen4"
    completes "papi_avail --cpu=sp" sp spr
    completes "papi_avail -i " "" ""
    completes "papi_command_line showcase:::ap" ap APPLES
    completes "papi_native_avail -e showcase:::CACHE:" "" "HIT MISS"
    completes "papi_xml_event_info -c show" show showcase
    # shellcheck disable=SC2016
    equal "$(bash -c '. "$0"; complete -p papi_cost' "$COMPLETIONS/papi_cost")" \
        "complete -o default -F _papillon_complete papi_cost"
}

check each_tool help_and_manual_agree
check each_tool manual_is_valid
check manual_is_valid papi_topdown_example
check every_program_has_a_version_and_a_manual
check each_tool fails_if_output_is_lost
check a_lost_listing_is_a_failure
check mistakes_are_named
check bash_completes_options_and_events
