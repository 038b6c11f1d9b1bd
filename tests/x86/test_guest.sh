#!/bin/sh
# The guest is the machine that the other tests take it for.
# Users: root ordinary
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/x86_guest.sh"

it_is_set_up_as_distributions_ship_it() {
    equal "$(cat /proc/sys/kernel/nmi_watchdog)" 1
    equal "$(cat /proc/sys/kernel/perf_event_paranoid)" 2
}

an_encoding_counts_at_the_rate_that_it_is_given() {
    run 0 with_rates 0x1234=0.25 taskset 1 "$BUILD/obj/tests/programs/count_around" touch 10000 \
        r1234 r00c0 r4321
    read -r quarter instructions other <out
    between "$instructions" 10000 1000000
    near "$quarter" $((instructions / 4)) 2
    equal "$other" 0
}

check it_is_set_up_as_distributions_ship_it
check an_encoding_counts_at_the_rate_that_it_is_given
