#!/bin/sh
# PAPI_hl_* with ten events that take turns, in regions far shorter than a turn.
# Models: skylake-sp zen4
# Users: ordinary
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"
# shellcheck source=../support/x86_guest.sh
. "$SOURCE/tests/support/x86_guest.sh"

each_regions_sum_is_within_a_tenth_even_if_it_is_mostly_kernel_time() {
    events=$(printf 'ra%dc4 ' 0 1 2 3 4 5 6 7 8 9)
    # shellcheck disable=SC2046,SC2086
    PAPI_MULTIPLEX=1 PAPI_EVENTS=$events run 0 with_rates $(printf '%s=1 ' $events | sed 's/r/0x/g') \
        regions x250 [ +user loop:100000 -user +kernel loop:100000 kernel:1024 -kernel ]
    holds '[.threads[].regions[] | to_entries[] | select(.key | startswith("ra")) | .value | tonumber]
           | length == 20 and min > 45e6 and max < 55e6'
}

check each_regions_sum_is_within_a_tenth_even_if_it_is_mostly_kernel_time
