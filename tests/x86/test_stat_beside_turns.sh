#!/bin/sh
# papi_stat reads often while events take turns, and the command goes on on another CPU.
# Models: zen4
# Boot: GUEST_CPUS=2
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/reports.sh"

# faults_beside EVENTS: those of a command that touches 60,000 pages.
faults_beside() {
    run 0 taskset -c 0 papi_stat --csv -o - -e "$1,$FAULTS" taskset -c 1 regions x300 [ 200 ]
    faults=$(awk -F, -v name="$FAULTS" '$3 == name { print $4 }' out)
}

software_events_lose_nothing_between_reads() {
    faults_beside PAPI_TOT_INS
    alone=$faults
    between "$alone" 60000 60500
    faults_beside "$(for umask in 0 1 2 3 4 5 6 7 8; do printf 'ra%dc4,' $umask; done)PAPI_TOT_INS"
    between "$faults" $((alone - 20)) $((alone + 20))
}

check software_events_lose_nothing_between_reads
