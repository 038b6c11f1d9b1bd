#!/bin/sh
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"

the_report_survives_two_calls_of_exit() {
    need_no_thread_sanitizer "the exit looks at running threads without a lock"
    run 0 timeout 20 exit_twice
    equal "$(jq -r '.papillon.cut_short, .threads[].regions[].name' "$REPORT" | xargs)" "SIGTERM open"
}

check the_report_survives_two_calls_of_exit
