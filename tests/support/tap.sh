# shellcheck shell=sh
# For test scripts, which run in an empty folder with SOURCE, BUILD, STAGE, CC and CFLAGS set.
# Write each test as a function, and name it with `check`.

PATH=$STAGE/bin:$PATH
tap_count=0

# check FUNCTION [ARGUMENT...]: runs it under `set -e` in a fresh folder. Its output is shown only
# if it fails. Note that `set -e` ignores `! command` and all but the end of an && list.
check() {
    tap_count=$((tap_count + 1))
    mkdir "case$tap_count"
    tap_skipped=$PWD/case$tap_count.skipped
    (
        cd "case$tap_count" || exit
        set -e
        "$@"
    ) >"case$tap_count.log" 2>&1
    case $?,$([ ! -e "$tap_skipped" ] || echo skipped) in
    0,) echo "ok $tap_count - $*" ;;
    77,skipped) echo "ok $tap_count - $* # SKIP $(cat "$tap_skipped")" ;;
    *) echo "not ok $tap_count - $*" && sed 's/^/# /' "case$tap_count.log" ;;
    esac
}

# Only this skips a test, and no command's status does. What leads to it must ask the machine, and
# never the product.
skip() { echo "$*" >"$tap_skipped" && exit 77; }
fail() { echo "$*" && exit 1; }

# run STATUS COMMAND...: expects that exit status, and leaves the output in the files out and err.
run() {
    tap_wanted=$1 tap_status=0
    shift
    "$@" >out 2>err || tap_status=$?
    [ "$tap_status" = "$tap_wanted" ] || fail "$*: status $tap_status, not $tap_wanted: $(cat out err)"
}

# has FILE REGEX, lacks FILE REGEX
has() { grep -qE -- "$2" "$1" || fail "$1 lacks /$2/: $(head -n 60 "$1")"; }
lacks() {
    tap_status=0
    grep -E -- "$2" "$1" || tap_status=$?
    [ "$tap_status" != 0 ] || fail "$1 has /$2/"
    [ "$tap_status" = 1 ] || fail "cannot search $1 for /$2/"
}

# equal ACTUAL EXPECTED, between ACTUAL LOWEST HIGHEST
equal() { [ "$1" = "$2" ] || fail "got '$1', expected '$2'"; }
between() { if ! [ "$1" -ge "$2" ] || ! [ "$1" -le "$3" ]; then fail "$1 is not in $2..$3"; fi; }

# in_private_mounts COMMAND...: runs it where it may mount fixtures over /sys and /proc.
in_private_mounts() {
    if [ "$(id -u)" = 0 ]; then unshare --mount "$@"; else unshare --mount --map-root-user "$@"; fi
}
need_private_mounts() { in_private_mounts true 2>/dev/null || skip "no mount namespaces here"; }
# as_user COMMAND...: runs it without privileges.
as_user() {
    if [ "$(id -u)" = 0 ]; then setpriv --reuid=65534 --regid=65534 --clear-groups "$@"; else "$@"; fi
}
need_root() { [ "$(id -u)" = 0 ] || skip "needs root"; }
# need_counting [machine]
# shellcheck disable=SC2120
need_counting() {
    tap_answer=$("$BUILD/obj/tests/programs/may_count" "$@")
    [ "$tap_answer" = yes ] || skip "this user may not count the ${1:-thread}"
}
need_command() { command -v "$1" >/dev/null || skip "$1 is not installed"; }
