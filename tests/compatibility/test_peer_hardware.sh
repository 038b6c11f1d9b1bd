#!/bin/sh
# PAPI's own commands describe the machine alike on either library.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

# agrees COMMAND REGEX: on the lines that match.
agrees() {
    [ -n "${PAPI_PEER:-}" ] || skip "PAPI_PEER is not set to an installation of PAPI 7.2"
    case $CFLAGS in *-fsanitize*) skip "a sanitized library cannot be preloaded" ;; esac
    [ "$(uname -m)" = x86_64 ] || skip "PAPI has other names for Arm CPUs"
    "$PAPI_PEER/bin/$1" | grep -E "$2" >theirs
    LD_PRELOAD=$STAGE/lib/libpapi.so.7.2 "$PAPI_PEER/bin/$1" | grep -E "$2" >ours
    diff theirs ours
}

check agrees papi_avail '^(Vendor|Model|CPUID|CPU revision|Sockets|SMT|NUMA|Running|VM)'
check agrees papi_hardware_avail '^(Vendor|Name|CPUID|Sockets|Numa regions|L1|L2)'
