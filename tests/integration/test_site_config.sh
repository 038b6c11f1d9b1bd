#!/bin/sh
# The manifest's layers as an administrator meets them: in an installation, through its tools.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

umask 022
root=$(pwd -P)/root
install_it() { make -s -C "$BUILD" install DESTDIR="$root"; }
install_it >install.log 2>&1 || fail "$(cat install.log)"
site=$(find "$root" -name manifest.d)
prefix=${site%/etc/papi/manifest.d}
PATH=$prefix/bin:$PATH
cp "$BUILD/obj/tests/plugins/faulty.so" "$prefix/lib/papi/widget.so"

# fragment FILE NAME LINE...: the first LINE is line 3.
fragment() {
    file=$1
    printf 'components:\n  - name: %s\n' "$2" >"$file"
    shift 2
    printf '    %s\n' "$@" >>"$file"
}

on_a_fresh_site() {
    rm -f "$site"/*
    fragment "$site/10-widget.yaml" widget 'library: widget.so'
    "$@"
}

# Runs as `run` does, and leaves the names of the plugins that were opened in the file `opened`.
traced() {
    need_command strace
    strace -o /dev/null true || skip "strace may not trace here"
    status=$1
    shift
    ASAN_OPTIONS=detect_leaks=0 run "$status" strace -f -e trace=open,openat -o trace "$@"
    sed -n 's|.*/lib/papi/\([^"]*\)\.so".*|\1|p' trace | sort -u | xargs >opened
}

each_layer_wins_over_those_before() {
    fragment "$site/20-a.yaml" widget 'description: first' 'lazy: yes' 'options: {fault: none}'
    fragment "$site/30-b.yml" widget 'description: second' 'init_class: after_threads'
    fragment user.yaml widget 'init_class: before_threads'
    export PAPI_MANIFEST_PATH=user.yaml PAPI_DISABLE_COMPONENTS=cuda,widget
    run 0 papi_component_avail --check-config
    has out "library: perf_event.so +# $prefix/etc/papi/manifest.yaml:[0-9]"
    sed -n '/^widget:/,$p' out >widget
    has widget "lazy: true +# $site/20-a.yaml:4"
    has widget "options.fault: none +# $site/20-a.yaml:5"
    has widget "description: second +# $site/30-b.yml:3"
    has widget "init_class: before_threads +# .*/user.yaml:3"
    has widget 'enabled: false +# PAPI_DISABLE_COMPONENTS'
}

a_disabled_component_says_by_what() {
    fragment "$site/off.yaml" perf_event 'enabled: No'
    export PAPI_DISABLE_COMPONENTS=widget
    run 0 papi_component_avail
    grep -A1 '^Name: *perf_event ' out >listed
    has listed "Disabled: .*$site/off.yaml:3"
    for event in perf_event:::perf::PAGE-FAULTS PAPI_TOT_INS perf::PAGE-FAULTS; do
        run 1 papi_command_line "$event"
        cat out err >said
        has said "disabled.*$site/off.yaml:3"
    done
    has said 'widget.*disabled.*PAPI_DISABLE_COMPONENTS'
}

a_disabled_plugin_is_never_opened() {
    traced 0 papi_component_avail
    has opened widget
    fragment "$site/off.yaml" widget 'enabled: off'
    traced 0 papi_component_avail
    lacks trace 'widget\.so'
    traced 1 papi_command_line widget:::faults faults
    lacks trace 'widget\.so'
}

counting_cpu_events_opens_no_other_plugin() {
    count_around=$BUILD/obj/tests/programs/count_around
    need_counting
    traced 0 "$count_around" touch 100 perf::PAGE-FAULTS perf_event:::perf::TASK-CLOCK
    equal "$(cat opened)" perf_event
}

a_mistake_stops_every_tool() {
    fragment "$site/off.yaml" widget 'enable: false'
    for tool in 'papi_component_avail --check-config' papi_component_avail papi_avail \
        'papi_command_line widget:::faults'; do
        # shellcheck disable=SC2086 # a command and its arguments
        run 1 $tool
        has err "$site/off.yaml:3: unknown key .enable.; did you mean .enabled."
    done
    rm "$site/off.yaml"
    PAPI_DISABLE_COMPONENTS=perf-event run 1 papi_component_avail
    has err 'PAPI_DISABLE_COMPONENTS: unknown component .perf-event.; did you mean .perf_event.'
}

a_wrong_option_or_library_disables_one_component() {
    fragment "$site/20-a.yaml" widget 'options: {falt: none}'
    fragment "$site/20-b.yaml" lost 'library: lost.so'
    run 0 papi_component_avail
    has out "Disabled: .*20-a.yaml:3: unknown option .falt.; did you mean .fault."
    has out "Disabled: .*20-b.yaml:3: cannot find the library lost.so"
}

# Whether or not this machine has the hardware.
a_wrong_value_of_an_option_fails_the_check() {
    fragment "$site/20-a.yaml" rapl 'options: {poll_seconds: soon}'
    fragment "$site/20-b.yaml" mic 'options: {devices: [-x]}'
    run 1 papi_component_avail --check-config
    has err 'rapl is configured wrongly: .*20-a.yaml:3: .poll_seconds. must be a number'
    has err 'mic is configured wrongly: .-x. in the option .devices.'
}

a_plugin_with_one_state_refuses_a_second_entry() {
    fragment "$site/20-a.yaml" mic 'options: {devices: [one], command: false}'
    fragment "$site/20-b.yaml" dpu 'library: mic.so' 'lazy: yes' 'options: {devices: [two], command: false}'
    fragment "$site/20-c.yaml" steal 'library: stealtime.so' 'lazy: yes'
    fragment "$site/20-d.yaml" cpu 'library: perf_event.so'
    run 1 papi_component_avail --check-config
    has err 'cpu is configured wrongly: its library serves perf_event already'
    has err 'dpu is configured wrongly: its library serves mic already'
    lacks err 'steal is'
    run 0 papi_component_avail
    has out 'PMUs supported: .*one$'
}

users_cannot_undo_a_lock() {
    fragment user.yaml widget 'enabled: true'
    fragment "$site/off.yaml" widget 'enabled: false'
    PAPI_MANIFEST_PATH=. run 0 papi_command_line widget:::faults
    fragment "$site/off.yaml" widget 'enabled: false' 'locked: true'
    PAPI_MANIFEST_PATH=. run 1 papi_command_line widget:::faults
    has err "user.yaml:3: .*$site/off.yaml:4 locks"
}

a_setuid_program_ignores_the_environment() {
    need_root
    # The loader gives $ORIGIN no meaning in a setuid program.
    # shellcheck disable=SC2086 # these hold several words
    $CC $CFLAGS "$BUILD/obj/tests/programs/count_around.o" "$BUILD/obj/tests/support.a" \
        -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lpapi -o program
    echo 'not: a manifest' >user.yaml
    export PAPI_MANIFEST_PATH=user.yaml PAPI_DISABLE_COMPONENTS=widget
    run 1 ./program touch 1 widget:::faults
    cp "$(command -v id)" id
    { chown 65534 id program && chmod u+s id program; } || skip "there is no other user here"
    [ "$(./id -u)" = 65534 ] || skip "setuid has no effect here"
    # Its status does not count: a leak checker cannot inspect a setuid process, and fails it.
    ./program touch 100 widget:::faults >out || true
    between "$(cat out)" 100 1000
}

reinstalling_keeps_the_sites_files() {
    echo '# edited' >>"$prefix/etc/papi/manifest.yaml"
    cp -R "$prefix/etc" before
    run 0 install_it
    has out 'kept your manifest.yaml'
    diff -r before "$prefix/etc"
    run 0 papi_command_line widget:::faults
}

check on_a_fresh_site each_layer_wins_over_those_before
check on_a_fresh_site a_disabled_component_says_by_what
check on_a_fresh_site a_disabled_plugin_is_never_opened
check counting_cpu_events_opens_no_other_plugin
check on_a_fresh_site a_mistake_stops_every_tool
check on_a_fresh_site a_wrong_option_or_library_disables_one_component
check on_a_fresh_site a_wrong_value_of_an_option_fails_the_check
check on_a_fresh_site a_plugin_with_one_state_refuses_a_second_entry
check on_a_fresh_site users_cannot_undo_a_lock
check on_a_fresh_site a_setuid_program_ignores_the_environment
check on_a_fresh_site reinstalling_keeps_the_sites_files
