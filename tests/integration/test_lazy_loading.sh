#!/bin/sh
# Which of the shipped plugins a name makes the library load.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

# loads NAME PLUGINS
loads() {
    run 0 env LD_DEBUG=files "$BUILD/obj/tests/programs/look_up" "$1"
    equal "$(sed -n 's|.*calling init: .*/papi/\(.*\)\.so$|\1|p' err | sort | xargs)" "$2"
}

check loads no_such_event 'mic perf_event perf_event_uncore topdown'
check loads perf::PAGE-FAULTS perf_event
check loads net:::no_such_event 'files perf_event'
check loads lo:rx:bytes 'files perf_event perf_event_uncore topdown'
