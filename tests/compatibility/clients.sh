# shellcheck shell=sh disable=SC2034
# For the tests that build clients of the library.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

FIXTURES=$SOURCE/tests/fixtures/compatibility
LIB=$(dirname "$(find "$STAGE" -name libpapi.so)")
INCLUDE=$(dirname "$(find "$STAGE" -name papi.h)")

# CFLAGS may hold a sanitizer that the library needs.
# shellcheck disable=SC2086
compile() { $CC $CFLAGS -O0 "$@"; }

exported() { nm -D --defined-only "$1" | awk '{ print $3 }' | sort; }
needs() { readelf -d "$1" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p'; }
