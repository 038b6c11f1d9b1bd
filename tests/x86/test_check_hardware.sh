#!/bin/sh
# `make check-hardware` counts each row without an error.
# Users: root ordinary
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/x86_guest.sh"

it_passes_and_says_what_it_cannot_judge() {
    run 0 papi_doctor --validate
    has out '^empty loop +PAPI_TOT_INS .* 2\.00[012] +ok$'
    has out '^dependent chain +PAPI_TOT_CYC .* 36\.00. +ok$'
    model_is alderlake || has out '^user-space reads .* ok$'
    emulated=$(sed -n 's/^\[\([0-9]*\)\] this PMU is emulated.*/\1/p' out)
    has out "^fixed branches +PAPI_BR_TKN +skipped \[$emulated\]$"
    model_is zen3 || has out "TOPDOWN_BE_BOUND_PERC +skipped \[$emulated\]$"
    has out '^[34] passed, 0 failed'
}

check it_passes_and_says_what_it_cannot_judge
