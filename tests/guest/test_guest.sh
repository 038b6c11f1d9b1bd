#!/bin/sh
# The guest is the machine that the other tests take it for.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

has_a_pmu_that_user_space_may_read() {
    ls -d /sys/bus/event_source/devices/armv8*
    equal "$(cat /proc/sys/kernel/perf_user_access)" 1
}

# So a program that was linked with the sysroot's PAPI by mistake cannot start.
has_no_other_papi() {
    find /usr/bin /usr/lib/aarch64-linux-gnu /lib -maxdepth 2 -name 'libpapi*' -o -name 'papi_*' >found
    lacks found .
}

check has_a_pmu_that_user_space_may_read
check has_no_other_papi
