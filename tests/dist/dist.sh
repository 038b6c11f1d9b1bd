# shellcheck shell=sh
# For `make distcheck`, which sets TARBALL.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

# Nothing of the calling build may leak into these.
PATH=${PATH#*:}
unset CC CFLAGS STAGE BUILD ONLY TEST_TALLY

unpack() { mkdir source && tar -C source --strip-components=1 -xf "$TARBALL"; }

# unprivileged COMMAND...: as nobody, if this is root.
unprivileged() {
    [ "$(id -u)" != 0 ] || set -- setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
    HOME=$PWD "$@"
}

# counts_events BIN INCLUDE LIB: a tool and a program of one's own both do, without privileges.
counts_events() {
    cc -I"$2" -o count "$SOURCE/tests/fixtures/compatibility/count_faults.c" -L"$3" -Wl,-rpath,"$3" -lpapi
    equal "$(./count)" 1000
    [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 2 ] || skip "perf_event_paranoid is above 2"
    equal "$(unprivileged ./count)" 1000
    unprivileged "$1/papi_command_line" perf::TASK-CLOCK >out
    has out 'perf::TASK-CLOCK :[[:space:]]+[1-9]'
}
