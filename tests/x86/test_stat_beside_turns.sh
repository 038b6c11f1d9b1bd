#!/bin/sh
# papi_stat reads in steps while events take turns, and the command goes on meanwhile.
# Models: zen4
# Boot: GUEST_CPUS=2
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/reports.sh"
. "$SOURCE/tests/support/x86_guest.sh"

# Ten distinct events, for five free counters.
CROWD=$(seq -s, -f 'ra%gc4' 0 9)

# faults_beside EVENTS: those of a command that touches 60,000 pages.
faults_beside() {
    run 0 taskset -c 0 papi_stat --csv -o - -e "$1,$FAULTS" taskset -c 1 regions x300 [ 200 ]
    faults=$(csv_field "$FAULTS" 4)
}

software_events_lose_nothing_between_reads() {
    faults_beside PAPI_TOT_INS
    alone=$faults
    between "$alone" 60000 60500
    faults_beside "$CROWD"
    between "$faults" $((alone - 20)) $((alone + 20))
}

# The first turns fall into the exec, where there are next to no instructions to count.
start_up_does_not_stand_for_the_work() {
    # shellcheck disable=SC2046
    with_rates $(seq -f '0xa%gc4=1' 0 9)
    for _ in 1 2 3 4 5 6 7 8; do
        run 0 taskset -c 0 unpreempted papi_stat --csv -o - -e "$CROWD" run_loop 60
        for event in $(echo "$CROWD" | tr , ' '); do
            near "$(csv_field "$event" 4)" 60000000 4200000
        done
    done
}

check software_events_lose_nothing_between_reads
check start_up_does_not_stand_for_the_work
