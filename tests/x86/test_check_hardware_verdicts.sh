#!/bin/sh
# `make check-hardware` judges each row by its own answer.
# Models: icelake-sp
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/x86_guest.sh"

# A round of the loads or of the branches is 8 instructions, and one of arithmetic is 6.
rows_pass_and_fail_by_themselves() {
    for preset in LD_INS BR_CN BR_MSP TLB_DM; do echo "PRESET,PAPI_$preset,NOT_DERIVED,r1234"; done >table.csv
    printf 'PRESET,PAPI_%s,NOT_DERIVED,%s\n' TOT_INS instructions FP_OPS r4321 >>table.csv
    run 1 with_rates 0x1234=0.5 0x4321=0.666667 env PAPI_CSV_EVENT_FILE=table.csv \
        papi_doctor --validate --judge-all
    has out '^loads and stores +PAPI_LD_INS .* 4\.00. +ok$'
    has out '^fixed branches +PAPI_BR_CN .* ok$'
    has out '^scalar single add +PAPI_FP_OPS .* ok$'
    has out '^128-bit single multiply +PAPI_FP_OPS +15\.68 to 16\.32 +4\.00. +FAILED$'
    has out '^random branch +PAPI_BR_MSP .* FAILED$'
    has out '^random reads +PAPI_TLB_DM .* FAILED$'
    has out 'PAPI_SR_INS +skipped'
}

check rows_pass_and_fail_by_themselves
