#!/bin/sh
# What a plugin's author does, against an installation that has been moved.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

PREFIX=$PWD/moved
cp -R "$STAGE" "$PREFIX"
PATH=$PREFIX/bin:$PATH
count_around=$BUILD/obj/tests/programs/count_around
frozen=$SOURCE/tests/fixtures/abi1
tutorial=$SOURCE/docs/writing-a-plugin.md
export CFLAGS="$CFLAGS -Wall -Wextra -Wno-missing-field-initializers -Wconversion -Werror"

the_example_builds_and_counts() {
    cp "$PREFIX"/share/papi/example-plugin/* .
    between "$(wc -l <example.c)" 1 99
    make PKG_CONFIG=false CPPFLAGS="-I$PREFIX/include"
    export PAPI_MANIFEST_PATH="$PWD"
    run 0 "$count_around" touch 5000 example:::minor_faults
    # The whole process is counted: its first calls too, and a sanitizer's shadow memory.
    between "$(cat out)" 5000 6000

    need_command pkg-config
    make clean install PKG_CONFIG="env PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig pkg-config" \
        DESTDIR="$PWD/root"
    cmp example.so "root$PREFIX/lib/papi/example.so"
    cmp example.yaml "root$PREFIX/etc/papi/manifest.d/50-example.yaml"
}

# blocks LANGUAGE
blocks() { awk -v fence='```' -v kind="$1" 'index($0, fence) == 1 { on = $0 == fence kind; next } on' "$tutorial"; }

the_tutorial_works_as_written() {
    need_command pkg-config
    mkdir mine
    blocks c >mine/logfile.c
    blocks sh | awk '/^make NAME=/ { print "cp ../logfile.yaml ." } 1' |
        sed 's|example-plugin"|example-plugin/."|' >steps
    blocks yaml >logfile.yaml
    PREFIX=$PREFIX run 0 sh -e steps
    sed -n '/^Active/,$p' out >active
    has active '^Name: +example +Resource use'
    has out 'logfile.so: 11 kept'
    cd mine
    export PAPI_MANIFEST_PATH="$PWD"
    echo earlier >app.log
    run 0 "$count_around" append 12288 logfile:::bytes logfile:::pages
    equal "$(cat out)" "12288 3"
    run 0 papi_plugin_check --strict example.so
}

the_header_is_cplusplus_too() {
    need_command c++
    cat >plugin.cc <<'EOF'
#include <papi_plugin.h>
static int init(const papi_host_t *, papi_capabilities_t *) { return PAPI_OK; }
static int list(const papi_host_t *, const papi_event_t *, papi_emit_fn *, void *) { return 0; }
const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, .init = init, .list = list};
EOF
    c++ -std=c++11 -pedantic-errors -Wall -Wextra -Werror -fsyntax-only -x c++ \
        "$PREFIX/include/papi_plugin.h"
    c++ -Wall -Werror -shared -fPIC -fvisibility=hidden -I"$PREFIX/include" plugin.cc -o plugin.so
    run 0 papi_plugin_check --strict --clause listing plugin.so
}

build_frozen() {
    # shellcheck disable=SC2086 # these hold several words
    $CC $CFLAGS -shared -fPIC -I"$PREFIX/include" "$@" "$frozen/plugin.c" -o frozen.so
    echo 'components: [{name: frozen, library: frozen.so, options: {any: 1}}]' >frozen.yaml
    export PAPI_MANIFEST_PATH="$PWD"
}

a_plugin_from_the_frozen_header_loads() {
    build_frozen "$@"
    run 0 "$count_around" touch 1 frozen:::answer
    equal "$(cat out)" 42
    run 0 papi_plugin_check --strict frozen.so
}

another_abi_is_refused() {
    build_frozen -DABI=2
    run 1 "$count_around" touch 1 frozen:::answer
    has err 'ABI 2'
    run 1 papi_plugin_check frozen.so
    has out '^FAILED +abi +.*built for plugin ABI 2'
}

an_import_from_libpapi_is_found() {
    build_frozen -DIMPORTS
    run 1 papi_plugin_check frozen.so
    has out '^FAILED +abi +it uses PAPI_get_real_usec'
}

declarations() { sed '/^#include/d' "$1" | $CC -E -P -dD - | sed 's/[, ]*$//; /^$/d'; }

# Nothing may change or go, and nothing may be added above an old member.
the_header_has_only_grown_since_it_was_frozen() {
    declarations "$frozen/papi_plugin.h" >old
    declarations "$PREFIX/include/papi_plugin.h" >new
    has old 'time_running;'
    diff -U1 old new | awk 'NR > 2 && (/^-/ || (added && /^  /)); { added = /^\+/ }' >changes
    lacks changes .
    equal "$(grep -A1 'time_running;' new | tail -n 1)" '} papi_sample_t;'
}

check the_example_builds_and_counts
check the_tutorial_works_as_written
check the_header_is_cplusplus_too
check a_plugin_from_the_frozen_header_loads
check a_plugin_from_the_frozen_header_loads -DSHORTER
check a_plugin_from_the_frozen_header_loads -DLONGER
check another_abi_is_refused
check an_import_from_libpapi_is_found
check the_header_has_only_grown_since_it_was_frozen
