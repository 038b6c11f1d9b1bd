#!/bin/sh
# Regions and papi_stat against the emulator's exact count of instructions.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"

# The guest has no jq, and a record is one line.
instructions_in() { sed -n "s/.*\"name\": \"$1\".*\"PAPI_TOT_INS\": \"\([0-9]*\)\".*/\1/p" "$REPORT"; }

a_loop_is_counted_by_default() {
    run 0 regions +outer +one loop:1000001 -one +two loop:3000001 -two -outer
    # One of the reads may be that which moves the set to user space.
    between $(($(instructions_in two) - $(instructions_in one))) 4000000 4000030
    between "$(instructions_in one)" 2000000 2001000
    between "$(instructions_in outer)" 8000000 8005000
    has "$REPORT" '"metrics": \{"IPC": '
    between "$(sed -n 's/.*"one".*"real_time_nsec": "\([0-9]*\)".*/\1/p' "$REPORT")" 2000000 2200000
}

# Ten distinct events that all count instructions, for six counters.
CROWD=PAPI_TOT_INS$(for bits in 1 2 3 4 5 6 7 8 9; do printf ',r%0*d' $bits 8; done)

too_many_events_are_named() {
    PAPI_EVENTS=$CROWD run 0 regions +a loop:1000 -a
    has err 'cannot count r000000008: .*PAPI_MULTIPLEX'
    between "$(instructions_in a)" 2000 3000
}

multiplexed_regions_are_estimated() {
    PAPI_MULTIPLEX=1 PAPI_EVENTS=$CROWD run 0 regions +long loop:60000000 -long \
        x100 [ +short loop:500000 -short ]
    between "$(instructions_in long)" 114000000 126000000
    between "$(instructions_in short)" 90000000 110000000
    has "$REPORT" '"shares": \{"PAPI_TOT_INS": 0\.[3-8]'
}

papi_stat_counts_from_exec() {
    run 0 papi_stat --csv -o - regions loop:1000001
    few=$(csv_field PAPI_TOT_INS 4)
    between "$few" 2000000 3000000
    run 0 papi_stat --csv -o - regions loop:3000001
    between $(($(csv_field PAPI_TOT_INS 4) - few)) 3999000 4001000
    equal "$(csv_field IPC 7)" 1
}

# The guest has one CPU, and a read lasts long there. The command would often preempt one, and the
# clock and the counts would then be milliseconds apart.
papi_stat_marks_estimates() {
    run 0 unpreempted papi_stat -e "$CROWD" regions loop:60000000
    has err '^ +1[12][0-9]{7}  PAPI_TOT_INS +\(counted [3-8][0-9]\.[0-9]% of the time\)'
}

# In each wait it runs too briefly for most events to get a turn.
waiting_does_not_inflate_estimates() {
    mkfifo silent
    run 0 unpreempted papi_stat --csv -o - -e "$CROWD" sh -c \
        'regions loop:60000000; for i in 1 2 3; do read -t 2 line; done; true' <>silent
    for event in $(echo "$CROWD" | tr , ' '); do
        between "$(csv_field "$event" 4)" 110000000 135000000
    done
}

# The events count for the first part alone, whose rate need not be that of the rest.
starved_regions_have_no_value() {
    PAPI_MULTIPLEX=1 PAPI_EVENTS=PAPI_TOT_INS run 0 regions +fair loop:1000000 -fair \
        +starved loop:30000000 hog loop:55000000 -starved
    between "$(instructions_in fair)" 2000000 2010000
    equal "$(instructions_in starved)" ""
    has "$REPORT" '"starved": \["PAPI_TOT_INS"\]'
    has err 'PAPI_TOT_INS has no value where other event sets or programs kept it off the counters'
}

a_starved_command_has_no_value() {
    run 0 papi_stat --csv -o - -e PAPI_TOT_INS regions hog loop:150000000
    has out PAPI_TOT_INS
    equal "$(csv_field PAPI_TOT_INS 4)" ""
    has err 'kept it off the counters'
}

# Each of them starts the turns afresh, and ends before the last event's.
short_processes_are_named_as_a_cause() {
    run 0 papi_stat -e "$CROWD" regions x100 [ fork [ loop:1500000 ] ]
    has err 'made of short processes'
}

# Its counters are read from user space, and the handler's read must agree.
an_open_region_counts_up_to_the_signal() {
    run 143 regions +open loop:1000000 raise:15
    between "$(instructions_in open)" 2000000 2020000
}

check a_loop_is_counted_by_default
check too_many_events_are_named
check multiplexed_regions_are_estimated
check papi_stat_counts_from_exec
check papi_stat_marks_estimates
check waiting_does_not_inflate_estimates
check starved_regions_have_no_value
check a_starved_command_has_no_value
check short_processes_are_named_as_a_cause
check an_open_region_counts_up_to_the_signal
