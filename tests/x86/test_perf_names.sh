#!/bin/sh
# libpfm4's tables and the modifiers that depend on the CPU.
# Models: skylake-sp graniterapids zen3
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/x86_guest.sh"

count=$BUILD/obj/tests/programs/perf_count

# Where libpfm4 has no table of the model, the architectural one is the CPU's.
the_cpus_own_events_have_no_prefix() {
    run 0 papi_component_avail
    grep 'PMUs supported' out >tables
    run 0 "$count" -d -l
    lacks out 'event names do not work'
    if grep -qE 'skx|gnr|zen3' tables; then
        lacks out '^(skx|gnr|amd64_[a-z0-9_]*)::'
        has out '^(INST_RETIRED|RETIRED_INSTRUCTIONS)$'
        model_is 'zen*' || has out '^ix86arch::INSTRUCTION_RETIRED$'
    else
        has out '^INSTRUCTION_RETIRED$'
    fi
}

# The emulated CPUs cannot sample precisely, so each is refused when it is added.
precise_is_never_dropped() {
    run 1 "$count" cycles:pp
    has out '^error .*leave out :precise.*:period=N'
    model_is 'zen*' && return
    run 1 "$count" cpu/event=0xcd,umask=1/
    has out '^error .*add :precise=2:period=N'
}

check the_cpus_own_events_have_no_prefix
check precise_is_never_dropped
