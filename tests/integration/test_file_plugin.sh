#!/bin/sh
# The plugin in docs/components.md, built as the page says.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

the_documented_plugin_counts() {
    need_command pkg-config
    # shellcheck disable=SC2016
    sed -n '/^```c$/,/^```$/{/^```/!p}' "$SOURCE/docs/components.md" >vmstat.c
    flags=$(PKG_CONFIG_PATH=$STAGE/lib/pkgconfig pkg-config --cflags --libs papi-plugin-files)
    # shellcheck disable=SC2086
    $CC $CFLAGS -Wall -Werror -shared -fPIC vmstat.c -o vmstat.so $flags
    echo 'components: [{name: vmstat, library: vmstat.so}]' >vmstat.yaml
    run 0 env PAPI_MANIFEST_PATH=vmstat.yaml "$STAGE/bin/papi_command_line" vmstat:::FAULTS
    has out '^vmstat:::FAULTS[[:space:]]*:[[:space:]]+[0-9]+'
}

the_archive_has_only_our_own_names() {
    need_command nm
    nm -g --defined-only -P "$STAGE/lib/libpapi-plugin-files.a" >symbols
    has symbols '^papi_catalog_add T'
    grep -vE '^(papi_|_|DW[.]ref)|:$' symbols >foreign || true
    lacks foreign .
}

check the_archive_has_only_our_own_names
check the_documented_plugin_counts
