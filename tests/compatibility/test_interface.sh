#!/bin/sh
# The binary interface against PAPI's own: that of PAPI 7.2 installed under the prefix $PAPI_PEER.
# shellcheck source=clients.sh
. "$SOURCE/tests/compatibility/clients.sh"

need_peer() {
    grep -qs 'PAPI_VERSION_NUMBER(7,2,' "${PAPI_PEER:-/nonexistent}/include/papi.h" ||
        skip "set PAPI_PEER to the prefix of PAPI 7.2"
}

# shellcheck disable=SC2086
preprocessed() { echo '#include <papi.h>' | $CC -I"$1" -E -P -x c -; }
# shellcheck disable=SC2086
constants() { "$SOURCE/core/compat/fortran/list-constants" $CC -I"$1" | sort; }
declared() { preprocessed "$1" | grep -oE '\bPAPI_[a-z_]+ *\(' | tr -d ' (' | grep -v '_t$' | sort -u; }

every_declared_function_is_exported_under_each_soname() {
    declared "$INCLUDE" >names
    equal "$(grep -vc _counters$ names)" 89
    for minor in 0 1 2; do
        exported "$LIB/libpapi.so.7.$minor" | grep ^PAPI_ | diff names -
        readelf -d "$LIB/libpapi.so.7.$minor" | grep -F "soname: [libpapi.so.7.$minor]"
    done
}

the_functions_are_the_peers() {
    need_peer
    exported "$PAPI_PEER/lib/libpapi.so" | grep ^PAPI_ >theirs
    exported "$LIB/libpapi.so" | grep ^PAPI_ | grep -v _counters$ | diff theirs -
    # Declaring each again, as the peer does, is an error unless the types agree.
    { echo '#include <papi.h>' && preprocessed "$PAPI_PEER/include" | tr '\n;' ' \n' |
        grep -E '^[a-z_ *]*(PAPI_[a-z_]+_t[ *]+)?PAPI_[a-z_]+ *\(' | grep -v typedef | sed 's/$/;/'; } >again.c
    equal "$(grep -c ';' again.c)" 89
    compile -I"$INCLUDE" -fsyntax-only again.c
}

the_constants_are_the_peers() {
    need_peer
    constants "$PAPI_PEER/include" >theirs
    between "$(wc -l <theirs)" 400 1000
    # The two half-precision presets follow the last of 7.2's, and move the end.
    constants "$INCLUDE" | diff theirs - | awk '/^[<>]/ { print $1 $2 }' >changes
    equal "$(sort changes | xargs)" '<PAPI_END >PAPI_END >PAPI_HP_OPS >PAPI_VEC_HP'
}

# Prints a line of C for each struct and union of a header, and one for each of its fields.
list_fields() {
    preprocessed "$1" | tr '\n' ' ' | grep -oE 'typedef (struct|union)[^{;]*\{[^{}]*\} *PAPI_[a-z_]+' |
        sed 's/^[^{]*{//; s/\[[^]]*\]//g' | awk -F ';' '{
            type = $NF; gsub(/[} ]/, "", type); print "TYPE(" type ")"
            for (i = 1; i < NF; i++) {
                kind = sub(/:.*/, "", $i) ? "BITS" : "FIELD"; sub(/ *$/, "", $i); sub(/.*[ *]/, "", $i)
                print kind "(" type ", " $i ")"
            }
        }'
}

the_layouts_are_the_peers() {
    need_peer
    list_fields "$PAPI_PEER/include" >fields
    between "$(grep -c . fields)" 200 1000
    for side in "$PAPI_PEER/include" "$INCLUDE"; do
        compile -I"$side" -I. -DFIELDS='"fields"' -o layouts "$FIXTURES/print_layouts.c"
        ./layouts >ours
        [ -e theirs ] || mv ours theirs
    done
    diff theirs ours
}

check every_declared_function_is_exported_under_each_soname
check the_functions_are_the_peers
check the_constants_are_the_peers
check the_layouts_are_the_peers
