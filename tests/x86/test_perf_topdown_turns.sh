#!/bin/sh
# Topdown where its terms do not all fit beside the NMI watchdog.
# Models: skylake-sp zen4
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/x86_guest.sh"

# For each instruction there are 8 slots on Skylake, and 12 on Zen 4.
rates='0x2c2=3.2 0x10e=3.6 0x100010d=0.1 0x19c=1.6 0xc1=4.8 0x7aa=6 0x1000001a0=2.4 0x100001ea0=3.6'

the_example_gives_level_1() {
    # shellcheck disable=SC2086
    run 0 with_rates $rates papi_topdown_example 1
    for row in retiring=40 'bad speculation=10' 'front end=20' 'back end=30'; do
        near "$(awk -v row="${row%=*}  " 'index($0, row) == 1 { print $NF }' out)" "${row#*=}" 1
    done
    if model_is skylake-sp; then has out 'took turns'; else lacks out 'took turns'; fi
}

a_share_that_cannot_count_is_refused() {
    if model_is skylake-sp; then last=BE_BOUND; else last=SMT_CONTENTION; fi
    run 1 "$BUILD/obj/tests/programs/count_component" topdown RETIRING_SLOTS BAD_SPEC_SLOTS \
        FE_BOUND_SLOTS BE_BOUND_SLOTS SLOTS ${last}_SLOTS
    has err 'no counter is left.*nmi_watchdog=0'
    has out '^[0-9]'
}

# Terms of one group have counted for the same time.
multiplexed_terms_stay_together() {
    # shellcheck disable=SC2086
    run 0 with_rates $rates papi_stat -e topdown:::RETIRING_SLOTS,topdown:::SLOTS \
        -e r1c4,r2c4,r3c4,r4c4,r5c4,r6c4 --csv -- "$BUILD/obj/tests/programs/run_loop" 50
    near "$(awk -F, '/RETIRING_SLOTS/ { part = $4 } /:::SLOTS/ { print 100 * part / $4 }' err)" 40 0.001
}

# GROUPS: two components want the same counters.
a_region_counts_all_that_it_accepts() {
    run 0 env PAPI_REPORT=1 PAPI_GROUPS="$1" "$BUILD/obj/tests/programs/regions" +a loop:100000 -a
    has err "no counter is left beside the other components' events"
    lacks err 'did not get its counters'
    lacks out '"shares"'
    has out '"PAPI_TOT_INS": *"2[0-9]{5}"'
}

check a_region_counts_all_that_it_accepts ipc,branches,topdown
check the_example_gives_level_1
check a_share_that_cannot_count_is_refused
check multiplexed_terms_stay_together
