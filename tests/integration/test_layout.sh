#!/bin/sh
# The borders between the project's parts, and the linter that keeps them.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

# judge STATUS FILE INCLUDE
judge() {
    mkdir -p "${2%/*}"
    echo "#include $3" >"$2"
    run "$1" "$SOURCE/build-aux/check-includes" "$2"
}

the_linter_refuses_each_include_that_runs_the_wrong_way() {
    for header in core/base/a.h core/sets/a.h measure/a.h common/a.h plugins/one/a.h tools/one/a.h; do
        mkdir -p "${header%/*}" && : >"$header"
    done
    judge 0 core/sets/b.c '"base/a.h"'
    judge 0 plugins/two/b.c '"common/a.h"'
    judge 0 tools/two/b.c '"measure/a.h"'
    judge 1 core/events/b.c '"sets/a.h"'
    has out 'core/events/b.c:1: core/events may not include core/sets/a.h'
    judge 1 core/events/b.c '<sets/a.h>'
    judge 1 core/events/b.c '"../sets/a.h"'
    judge 1 core/api/b.c '"measure/a.h"'
    judge 1 core/extra/b.c '"base/a.h"'
    judge 1 measure/b.c '"core/base/a.h"'
    judge 1 common/b.c '"core/base/a.h"'
    judge 1 plugins/two/b.c '"one/a.h"'
    judge 1 tools/two/b.c '"one/a.h"'
    judge 1 tools/two/b.c '"core/base/a.h"'
    judge 1 sdk/b.h '"common/a.h"'
}

the_linter_refuses_other_ways_to_ignore_letter_case() {
    for code in 'strcasecmp(a, b)' '!strncasecmp(a, b, 1)' 'strcasestr(a, b)' 'tolower(c)' \
        'toupper(c)' 'lfind(a, b, &n, 8, strcasecmp)' 'fnmatch(a, b, FNM_CASEFOLD)' \
        "c <= 'Z' ? c + 32 : c" "c - 'a' + 'A'"; do
        echo "$code;" >a.c
        run 1 "$SOURCE/build-aux/check-letter-case" a.c
        has out '^a.c:1: use common/ascii.h'
    done
    echo "ascii_equal(a, b); option('z');" >a.c
    run 0 "$SOURCE/build-aux/check-letter-case" a.c
}

# symbols NM-OPTION FOLDER: of the objects whose sources are there.
symbols() {
    (cd "$SOURCE" && find "$2" -name '*.c' ! -name old_soname.c ! -path '*/static/*') | sed "s|^|$BUILD/obj/|; s/c\$/o/" |
        xargs nm -g "$1" | awk 'NF > 1 { print $NF }' | sort -u
}

# An include of papi.h shows nothing of a call to a public function in a higher folder.
no_folder_of_the_core_calls_one_above_it() {
    symbols --defined-only measure >above
    for folder in compat api sets events components definitions manifest machine base; do
        symbols --undefined-only core/$folder | comm -12 - above >upward
        [ $folder = compat ] || [ ! -s upward ] || fail "$folder calls $(cat upward)"
        symbols --defined-only core/$folder | sort -o above - above
    done
    has above '^PAPI_read$'
}

check the_linter_refuses_each_include_that_runs_the_wrong_way
check the_linter_refuses_other_ways_to_ignore_letter_case
check no_folder_of_the_core_calls_one_above_it
