#!/bin/sh
# `make check-hardware` without a PMU. Tests in both guests run it with one.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/machine.sh
. "$SOURCE/tests/support/machine.sh"



nothing_checked_is_no_success() {
    make_machine zen3
    rm -r machine/devices/cpu
    run 77 on_machine papi_doctor --validate
    has out '^empty loop +PAPI_TOT_INS +skipped \[1\]$'
    has out '^\[1\] .*PMU'
    has out '^0 passed, 0 failed, [0-9]+ skipped$'
}

check nothing_checked_is_no_success
