#!/bin/sh
# shellcheck source=clients.sh
. "$SOURCE/tests/compatibility/clients.sh"

each_kind_of_call_gives_the_known_answer() {
    need_command gfortran
    case $CFLAGS in *-fsanitize=thread*) stray=100 ;; *) stray=8 ;; esac
    gfortran -I"$INCLUDE" -DSTRAY=$stray -ffree-line-length-none -c "$FIXTURES/calls.F90"
    compile -o calls calls.o "$BUILD/obj/tests/support.a" "$LIB/libpapi.so" -Wl,-rpath,"$LIB" \
        "$(gfortran -print-file-name=libgfortran.so)"
    PAPI_CSV_EVENT_FILE=$FIXTURES/presets.csv PAPI_EVENTS=perf::PAGE-FAULTS ./calls
    has papi_hl_output/rank_*.json '"solver"'
}

# The division is by zero, which does not compile, unless the constants are right.
the_includes_suit_both_source_forms() {
    need_command gfortran
    for line in '#include "fpapi.h"' "      include 'f77papi.h'" "      include 'f90papi.h'"; do
        for file in constants.F constants.F90; do
            printf '%s\n' '      implicit none' "$line" \
                '      integer, parameter :: a = PAPI_L1_DCM, b = PAPI_TOT_INS' \
                '      integer c(PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY)' \
                '      print *, 1 / merge(1, 0, b - a == 50 .and. size(c) == 25)' '      end' >$file
            gfortran -I"$INCLUDE" -std=f2008 -Wline-truncation -Werror -fsyntax-only $file
        done
    done
}

every_call_has_each_compilers_spelling() {
    exported "$LIB/libpapi.so" | grep -i ^papif_ >spellings
    grep '^papif_.*[^_]$' spellings >names
    equal "$(grep -vc _counters$ names)" 73
    { sed 'p; s/$/_/; p; s/$/_/' names && tr '[:lower:]' '[:upper:]' <names; } | sort | comm -23 - spellings >missing
    lacks missing .
    exported "$LIB/libpapi.so.7.0" | grep -i ^papif_ | diff spellings -
}

check each_kind_of_call_gives_the_known_answer
check the_includes_suit_both_source_forms
check every_call_has_each_compilers_spelling
