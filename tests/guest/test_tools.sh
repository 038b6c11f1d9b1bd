#!/bin/sh
# What the tools show an unprivileged user at each level of perf_event_paranoid.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

# The build may lie where only its owner can read.
cp -a "$STAGE" installed
chmod -R a+rX .
PATH=$PWD/installed/bin:$PATH
PARANOID=/proc/sys/kernel/perf_event_paranoid

# user STATUS COMMAND...
user() {
    status=$1
    shift
    run "$status" nsenter -S 65534 -G 65534 "$@"
}

level_3_says_how_to_count_at_all() {
    echo 3 >$PARANOID
    user 0 papi_avail -a
    has out '^Of 0 available events'
    has out 'sudo sysctl kernel.perf_event_paranoid=2'
    has out 'still work'
    user 0 papi_component_avail
    has out '^   \\-> Disabled: kernel.perf_event_paranoid is 3'
    user 1 papi_command_line PAPI_TOT_INS io:::syscr
    has out '^because: .*perf_event_paranoid is 3'
    has out '^io:::syscr : 	10[0-9] '
}

level_2_counts_user_mode() {
    echo 2 >$PARANOID
    user 0 papi_avail -a
    has out '^PAPI_TOT_INS '
    has out 'only user mode counts.*paranoid=1'
    user 0 papi_native_avail --usable --noqual -i page-faults -i context-switches
    has out '^\| perf::PAGE-FAULTS '
    has out '^\| perf::CONTEXT-SWITCHES '
    user 1 papi_command_line perf::INSTRUCTIONS:k perf::CONTEXT-SWITCHES perf::PAGE-FAULTS
    has out '^perf::CONTEXT-SWITCHES : 	[1-9]'
    has out '^because: .*paranoid=1'
    has out '^perf::PAGE-FAULTS : 	100[0-9] '
}

level_1_counts_kernel_mode() {
    echo 1 >$PARANOID
    user 0 papi_command_line perf::INSTRUCTIONS:k
    has out '^perf::INSTRUCTIONS:k : 	[1-9]'
    user 0 papi_component_avail
    has out 'only your own processes'
    lacks out 'only user mode'
}

# The workload's loop has 2 million rounds of five or six instructions.
level_0_withholds_nothing() {
    echo 0 >$PARANOID
    user 0 papi_avail --usable -i tot_
    has out '^PAPI_TOT_INS '
    lacks out paranoid
    user 0 papi_command_line PAPI_TOT_INS
    between "$(awk '$2 == ":" { print $3 }' out)" 8000000 14100000
}

usual_level=$(cat $PARANOID)
check level_3_says_how_to_count_at_all
check level_2_counts_user_mode
check level_1_counts_kernel_mode
check level_0_withholds_nothing
echo "$usual_level" >$PARANOID
