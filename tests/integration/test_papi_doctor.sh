#!/bin/sh
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"

unset LD_LIBRARY_PATH

# verdict CHECK: of the last such check in `out`.
verdict() { jq -r --arg check "$1" '[.checks[] | select(.check == $check)] | last | .verdict' out; }

it_ends_with_a_known_answer() {
    ! is_sanitized || skip "a sanitizer takes faults of its own"
    papi_command_line perf::PAGE-FAULTS >/dev/null 2>&1 || skip "nothing can be counted here"
    papi_doctor >out || true
    has out '^ok +known answer +perf::PAGE-FAULTS counted 20[0-4][0-9], for work of 2000'
    has out '^Problems: [0-9]'
}

another_libpapi_on_the_path_is_a_problem() {
    mkdir other && : >other/libpapi.so.7.0
    LD_LIBRARY_PATH=/absent:$PWD/other run 1 papi_doctor --json
    equal "$(verdict 'library path') $(jq .healthy out)" "problem false"
    has out 'other/libpapi.so.7.0; put'
    LD_LIBRARY_PATH=$(dirname "$(find "$STAGE" -name libpapi.so)"):$PWD/other papi_doctor --json >out || true
    equal "$(verdict 'library path')" ok
}

few_descriptors_are_a_limit() {
    sh -c 'ulimit -n 100; papi_doctor --json' >out || true
    equal "$(verdict descriptors)" limit
}

mistakes_in_a_manifest_are_problems() {
    printf 'components: [{name: mine, library: absent.so}, {name: net, enabled: false}]\n' >site.yaml
    PAPI_MANIFEST_PATH=site.yaml run 1 papi_doctor --json
    equal "$(verdict mine) $(verdict net)" "problem absent"
    echo 'components: {' >site.yaml
    PAPI_MANIFEST_PATH=site.yaml run 1 papi_doctor --json
    equal "$(verdict library)" problem
}

a_layer_that_only_root_can_read_is_a_problem() {
    [ "$(id -u)" = 0 ] || skip "it takes root"
    cp -a "$STAGE" copy
    layers=$(dirname "$(find copy -path '*etc*' -name manifest.yaml)")/manifest.d
    mkdir -p "$layers"
    (umask 077 && echo 'components: []' >"$layers/site.yaml")
    run 1 copy/bin/papi_doctor --json
    has out 'chmod o.rX [^ ]*manifest.d/site.yaml'
    run 1 copy/bin/papi_component_avail --check-config
    has err 'ordinary users cannot read'
    chmod -R o+rX copy
    run 0 copy/bin/papi_component_avail --check-config
    mkdir -m 700 private
    mv "$layers/site.yaml" private
    ln -s "$PWD/private/site.yaml" "$layers"
    chmod 600 "$(find copy -name net.yaml)"
    rm -r "$(find copy -name groups -path '*share*')"
    run 1 copy/bin/papi_doctor --json
    has out 'chmod o.rX [^ ]*/private`'
    has out 'chmod o.rX [^ ]*/net.yaml'
    has out 'groups: No such file'
}

a_preloaded_papi_is_a_problem() {
    echo 'int PAPI_library_init(int version) { return -version; }' | cc -shared -fPIC -xc - -o other.so
    ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$PWD/other.so run 1 papi_doctor --json
    equal "$(verdict preloading)" problem
}

check it_ends_with_a_known_answer
check another_libpapi_on_the_path_is_a_problem
check a_preloaded_papi_is_a_problem
check few_descriptors_are_a_limit
check mistakes_in_a_manifest_are_problems
check a_layer_that_only_root_can_read_is_a_problem
