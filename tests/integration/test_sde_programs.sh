#!/bin/sh
# Software-defined events in regions and the tools, and from C++ and Fortran.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"

# build COMPILER ARGUMENT...
build() {
    command -v "$1" >/dev/null || skip "there is no $1"
    ! is_sanitized || skip "the libraries need a sanitizer's runtime"
    "$@" -Wall -Werror -I"$STAGE/include" -L"$STAGE/lib" -Wl,-rpath,"$STAGE/lib" -lsde -lpapi -o program
}

late_solver() {
    cat >late.c <<'END'
#include <papi.h>
#include <sde_lib.h>
static char pages[400][4096];
int main(void) {
    static double residual = 0.25;
    void *iterations;
    PAPI_hl_region_begin("setup");
    PAPI_hl_region_end("setup");
    papi_handle_t library = papi_sde_init("solver");
    papi_sde_create_counter(library, "iterations", PAPI_SDE_DELTA, &iterations);
    papi_sde_register_counter(library, "residual", PAPI_SDE_INSTANT, PAPI_SDE_double, &residual);
    PAPI_hl_region_begin("solve");
    for (int i = 0; i < 400; i++) *(volatile char *)pages[i] = 1, papi_sde_inc_counter(iterations, i % 100 == 0);
    PAPI_hl_region_end("solve");
}
END
    build cc late.c
}

solved() { papi_report --json 2>/dev/null | jq ".regions[] | select(.name == \"solve\") | $1"; }

one_formula_has_both_kinds_of_event() {
    late_solver
    printf 'event f = perf::PAGE-FAULTS\nevent i = sde:::solver::iterations\nmetric Each = f / i\n' >each.group
    PAPI_GROUPS=./each.group PAPI_EVENTS=sde:::solver::residual:level:fp64 run 0 ./program
    equal "$(cat err)" ""
    between "$(solved '.metrics.Each.inclusive.total | floor')" 99 105
    equal "$(solved '.events."sde:::solver::residual:level:fp64".inclusive.level')" 0.25
}

a_wrong_guess_or_name_is_said() {
    late_solver
    PAPI_EVENTS=sde:::solver::residual,sde:::solver::itrations,sde:::solver::r:MED run 0 ./program
    has err 'put :level after'
    has err 'no library registered sde:::solver::itrations'
    has err 'its value is an address'
    equal "$(solved '.events."sde:::solver::residual".inclusive.total')" null
}

a_librarys_events_are_listed() {
    run 0 papi_native_avail -sde "$BUILD/obj/tests/sde/libsolver.so"
    has out 'sde:::solver::residual:Q3:VALUE'
    has out 'Steps of the outer loop'
    has out 'Total events reported: 13$'
    run 1 papi_native_avail -sde ./absent.so
}

libsde_needs_only_libc() {
    ! is_sanitized || skip "it needs a sanitizer's runtime"
    equal "$(readelf -d "$STAGE/lib/libsde.so.1" | grep NEEDED | grep -Evc 'lib(c|dl|pthread)\.so|ld-linux')" 0
}

cpp_takes_types_from_its_arguments() {
    cat >main.cpp <<'END'
#include <papi.h>
#include <sde_lib.hpp>
static double half(int *whole) { return *whole / 2.0; }
int main() {
    papi_sde::PapiSde sde("cpp");
    int whole = 5;
    sde.register_counter("whole", PAPI_SDE_DELTA, whole);
    sde.register_counter_cb("half", PAPI_SDE_DELTA, half, whole);
    auto *made = sde.create_counter("made", PAPI_SDE_DELTA);
    PAPI_hl_region_begin("solve");
    whole += 3, ++*made, *made += 10;
    PAPI_hl_region_end("solve");
    return sde.unregister_counter("whole") + sde.unregister_counter("half");
}
END
    build c++ -std=c++11 main.cpp
    PAPI_EVENTS=sde:::cpp::whole,sde:::cpp::half,sde:::cpp::made run 0 ./program
    equal "$(solved '.events[].inclusive.total' | xargs)" "3 1.5 11"
}

fortran_has_the_module() {
    cat >main.f90 <<'END'
program main
  use papi_sde_fortran_wrappers
  type(c_ptr) :: library
  type(c_ptr), target :: made
  integer(c_long_long), target, volatile, save :: steps = 0
  integer :: error
  call papif_sde_init('f   ', library, error)
  call papif_sde_register_counter(library, 'steps', PAPI_SDE_DELTA, PAPI_SDE_long_long, c_loc(steps))
  call papif_sde_create_counter(library, 'made', PAPI_SDE_DELTA, c_loc(made), error)
  call papif_hl_region_begin('solve', error)
  steps = 7
  call papif_sde_inc_counter(made, 2_c_long_long)
  call papif_hl_region_end('solve', error)
end program
END
    build gfortran "$STAGE/include/papi_sde_fortran_wrappers.f90" main.f90
    PAPI_EVENTS=sde:::f::steps,sde:::f::made run 0 ./program
    equal "$(solved '.events[].inclusive.total' | xargs)" "7 2"
}

check one_formula_has_both_kinds_of_event
check a_wrong_guess_or_name_is_said
check a_librarys_events_are_listed
check libsde_needs_only_libc
check cpp_takes_types_from_its_arguments
check fortran_has_the_module
