#!/bin/sh
# The shared library as the dynamic loader sees it.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

library=$(find "$STAGE" -name libpapi.so.7.2)

it_is_opened_privately_and_closed_beside_libpfm4() {
    readelf -d "$BUILD/obj/tests/programs/load_library" >needs
    lacks needs libpapi
    run 0 "$BUILD/obj/tests/programs/load_library" "$library"
    equal "$(xargs <out)" "1000 1000 1000 and libpfm4 works"
}

no_plugin_imports_from_it() {
    find "${library%/*}/papi" -name '*.so' -exec nm -D --undefined-only {} + >imports
    has imports malloc
    lacks imports 'PAPI_|papillon_'
}

the_misuse_test_calls_each_function() {
    nm -D --defined-only "$library" | grep -oE '\<(PAPI|papillon)_[a-z_]+$' |
        grep -v _private_ >functions
    has functions PAPI_read
    while read -r function; do
        has "$SOURCE/tests/integration/test_misuse.c" "\\<$function\\("
    done <functions
}

check it_is_opened_privately_and_closed_beside_libpfm4
check no_plugin_imports_from_it
check the_misuse_test_calls_each_function
