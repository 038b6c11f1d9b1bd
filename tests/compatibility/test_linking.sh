#!/bin/sh
# Clients of the old sonames and of the archive. Debian installs its PAPI 7.0 under /usr.
# shellcheck source=clients.sh
. "$SOURCE/tests/compatibility/clients.sh"
export PAPI_CSV_EVENT_FILE="$FIXTURES/presets.csv"

# old_header MINOR: our header without what 7.2 added, in the folder 7.MINOR.
old_header() {
    mkdir "7.$1"
    cp "$INCLUDE/papiStdEventDefs.h" "7.$1"
    sed -E "/partially_disabled|[ _]quals|^ +PAPI_PRESET_ENUM_(FIRST_COMP|CPU)/d; s/\(7,2,0,0\)/(7,$1,0,0)/" \
        "$INCLUDE/papi.h" >"7.$1/papi.h"
}

# client OUTPUT SOURCE HEADER_FOLDER LIBRARY [OPTION...]
client() {
    output=$1 program=$2 headers=$3 library=$4
    shift 4
    compile -I"$headers" -o "$output" "$FIXTURES/$program" "$LIB/$library" -Wl,-rpath,"$LIB" "$@"
}

describe_as_current() {
    client current describe.c "$INCLUDE" libpapi.so
    ./current >expected
    has expected '^perf_event: index 0, .* attach 11'
    has expected '^PAPI_FP_OPS: DERIVED_.*, floating point 1, 20000 untouched'
    has expected '^own version 1'
}

an_old_client_counts_and_sees_its_own_layouts() {
    describe_as_current
    for minor in 0 1; do
        old_header $minor
        client count count_faults.c 7.$minor libpapi.so.7.$minor
        needs count | grep -x libpapi.so.7.$minor
        equal "$(./count)" 1000
        client old describe.c 7.$minor libpapi.so.7.$minor
        ./old | diff expected -
    done
}

a_client_with_papis_own_old_header_sees_the_same() {
    grep -qs 'PAPI_VERSION_NUMBER(7,0,' /usr/include/papi.h || skip "PAPI 7.0's papi.h is not installed"
    describe_as_current
    client old describe.c /usr/include libpapi.so.7.0
    ./old | diff expected -
}

papis_own_tools_run_on_this_library() {
    needs /usr/bin/papi_avail 2>&1 | grep -qx 'libpapi.so.7.[012]' || skip "PAPI 7's tools are not installed"
    case $CFLAGS in *-fsanitize*) skip "they lack the sanitizer's runtime" ;; esac
    peer_tool() { run 0 env LD_LIBRARY_PATH="$LIB" "/usr/bin/$1" ${2:+"$2"}; }
    peer_tool papi_avail -a
    has out '^PAPI_FP_INS +0x80000034 +No '
    has out '^Of 5 available events, 4 are derived'
    peer_tool papi_native_avail
    has out '^\| perf::PAGE-FAULTS '
    peer_tool papi_component_avail
    has out '^Name: +io '
    has out 'Native: [1-9][0-9]*, Preset: 5,'
    peer_tool papi_mem_info
    has out '^L1 Data Cache'
    peer_tool papi_hardware_avail
    has out '^Sockets +: [1-9]'
}

an_old_header_with_the_new_library_gets_the_old_layouts_from_init_on() {
    describe_as_current
    old_header 0
    client mismatched describe.c 7.0 libpapi.so -DONLY_AFTER_INIT
    ./mismatched >actual
    sed 1d expected | diff - actual
}

old_and_new_clients_share_a_process_in_either_order() {
    describe_as_current
    old_header 0
    client old.so describe.c 7.0 libpapi.so.7.0 -shared -fPIC -DDESCRIBE=describe
    client new.so describe.c "$INCLUDE" libpapi.so -shared -fPIC -DDESCRIBE=describe
    compile -I"$INCLUDE" -o host "$FIXTURES/load_clients.c" -ldl
    cat expected expected expected >thrice
    for scope in global local; do
        ./host $scope ./old.so ./new.so ./old.so | diff thrice -
        ./host $scope ./new.so ./old.so ./new.so | diff thrice -
    done
}

the_archive_loads_plugins_and_shows_only_public_names() {
    client count count_faults.c "$INCLUDE" libpapi.a
    needs count >needed
    lacks needed libpapi
    equal "$(./count)" 1000
    nm --defined-only --extern-only "$(find "$LIB" -name libpapi.a -o -name libpapi-static.a | sort | head -n 1)" | awk 'NF == 3 { print $3 }' | sort >archived
    exported "$LIB/libpapi.so" | diff - archived
}

the_archive_reports_regions_in_constructors_and_destructors() {
    cat >edges.c <<'END'
#include <papi.h>
static void visit(const char *name) { PAPI_hl_region_begin(name), PAPI_hl_region_end(name); }
__attribute__((constructor)) static void first(void) { visit("first"); }
__attribute__((destructor)) static void last(void) { visit("last"); }
int main(void) { return 0; }
END
    compile -I"$INCLUDE" edges.c "$LIB/libpapi.a" -Wl,-rpath,"$LIB"
    PAPI_EVENTS=perf::PAGE-FAULTS ./a.out
    equal "$(jq -r '.threads[].regions[].name' papi_hl_output/* | xargs)" "first last"
}

a_fully_static_program_is_told_when_it_is_linked() {
    case $CFLAGS in *-fsanitize*) skip "a sanitizer cannot be linked statically" ;; esac
    run 1 compile -static -I"$INCLUDE" "$FIXTURES/count_faults.c" "$LIB/libpapi.a"
    has err 'link_without_the_option_static'
}

the_library_alone_says_what_it_lacks() {
    mkdir -p alone/lib
    cp "$LIB/libpapi.so.7.2" alone/lib
    printf '#include <papi.h>\nint main(void) { PAPI_library_init(PAPI_VER_CURRENT); PAPI_perror(""); }\n' >init.c
    compile -I"$INCLUDE" init.c alone/lib/libpapi.so.7.2 -Wl,-rpath,"$PWD/alone/lib"
    run 0 ./a.out
    has err 'copied alone.*alone/lib/papi'
}

check the_archive_reports_regions_in_constructors_and_destructors
check a_fully_static_program_is_told_when_it_is_linked
check the_library_alone_says_what_it_lacks
check an_old_client_counts_and_sees_its_own_layouts
check a_client_with_papis_own_old_header_sees_the_same
check papis_own_tools_run_on_this_library
check an_old_header_with_the_new_library_gets_the_old_layouts_from_init_on
check old_and_new_clients_share_a_process_in_either_order
check the_archive_loads_plugins_and_shows_only_public_names
