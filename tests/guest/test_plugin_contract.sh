#!/bin/sh
# With a PMU the perf_event plugin reads in user space, which it does not do for software events.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

perf_event_keeps_the_contract() {
    run 0 papi_plugin_check --strict --timeout 600 -e perf::INSTRUCTIONS -e perf::CYCLES "$@" \
        "$STAGE/lib/papi/perf_event.so"
}

check perf_event_keeps_the_contract
check perf_event_keeps_the_contract --option keep_enabled=true
