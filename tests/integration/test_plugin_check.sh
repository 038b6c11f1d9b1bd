#!/bin/sh
# papi_plugin_check finds each fault of a faulty plugin, and none in ours.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/machine.sh
. "$SOURCE/tests/support/machine.sh"

faulty=$BUILD/obj/tests/plugins/faulty.so
faulty_device=$BUILD/obj/tests/plugins/faulty_device.so

a_sound_plugin_keeps_every_clause() {
    mkdir events
    echo 'EVENT,thrice,DERIVED_INFIX,3*N0,faults' >events/more.csv
    run 0 papi_plugin_check --strict -o "definitions=$PWD/events" -e THRICE "$faulty"
    has out ': 10 kept, 0 broken, 0 untried$'
    run 0 papi_plugin_check --strict -o fault=by_case -c listing "$faulty"
    run 1 papi_plugin_check -o "definitions=$PWD/none" -c listing "$faulty"
    has out '^FAILED +listing +list failed: .*/none'
}

# finds FAULT CLAUSE MESSAGE [SECONDS]
finds() {
    run 1 papi_plugin_check --option "fault=$1" --clause "$2" --timeout "${4:-60}" "$faulty"
    has out "^FAILED +$2 .*$3"
}

check_device() {
    wanted=$1
    shift
    run "$wanted" papi_plugin_check --timeout 60 --devices nvidia_gpu "$@" "$faulty_device"
}

a_sound_device_plugin_keeps_every_clause() {
    check_device 0 --strict --unprefixed-names 'gpu_*'
    has out ': 17 kept, 0 broken, 0 untried$'
    equal "$(awk '/^unused/ { print $2 }' out | xargs)" 'signals threads changes'
    check_device 0 --strict -o hotplug=yes -c changes -c listing
    has out ': 2 kept'
    check_device 0 --strict --unprefixed-names '' -c prefix
    has out ': 1 kept'
}

# finds_in_device FAULT CLAUSE MESSAGE [OPTION...]
finds_in_device() {
    fault=$1 clause=$2 message=$3
    shift 3
    check_device 1 --option "fault=$fault" --clause "$clause" "$@"
    has out "^FAILED +$clause .*$message"
}

options_arrive_as_from_a_manifest() {
    cp "$faulty_device" 'odd "name": #1.so'
    run 0 papi_plugin_check -c init -o 'echo=a: "b", \ #c' -o hotplug=Off -o 'ECHO=[é]' \
        -o echo=null 'odd "name": #1.so'
    has out 'odd: a: "b", \\ #c\|\[é\]\|null$'
    check_device 0 -c init -o hotplug=maybe
    has out '^untried init .*command line:1: .hotplug. must be'
}

a_crash_does_not_end_the_run() {
    run 1 papi_plugin_check -o fault=crashes "$faulty"
    has out '^ok +listing'
    has out '^FAILED +leaks +it crashed in read: Segmentation fault'
    has out ': 3 kept, 7 broken, 0 untried$'
}

missing_hardware_is_no_failure() {
    run 0 papi_plugin_check -o fault=no_hardware "$faulty"
    has out '^untried init +unavailable on this machine: no widget is plugged in'
    has out ': 1 kept, 0 broken, 19 untried$'
    run 1 papi_plugin_check --strict -o fault=no_hardware "$faulty"
}

other_files_are_no_plugins() {
    echo text >text.so
    run 1 papi_plugin_check text.so
    has out '^FAILED +abi +.*cannot load the plugin'
    run 1 papi_plugin_check "$STAGE/lib/libpapi.so"
    has out '^FAILED +abi +.*does not define .papi_plugin'
}

mistakes_are_explained() {
    run 2 papi_plugin_check missing.so
    has err 'missing.so: No such file'
    run 2 papi_plugin_check
    run 2 papi_plugin_check -o fault "$faulty"
    run 2 papi_plugin_check -c nothing "$faulty"
    run 1 papi_plugin_check -o falut=crashes "$faulty"
    has out 'unknown option .falut'
    run 2 papi_plugin_check --devices gpu "$faulty"
    has err 'unknown device type'
}

our_plugin_passes() {
    run 0 papi_plugin_check --timeout 60 "$STAGE/lib/papi/$1"
    has out '^ok +abi'
}

sysdetect_describes_devices() {
    run 0 papi_plugin_check --strict --timeout 60 --devices 'cpu, nvidia_gpu, amd_gpu' -c devices \
        "$STAGE/lib/papi/sysdetect.so"
    has out '^ok +devices'
}

put() { mkdir -p "${1%/*}" && printf '%b\n' "$2" >"$1"; }

passes_on_made_up_sensors() {
    need_private_mounts
    zone=class/powercap/intel-rapl:0
    put $zone/name package-0
    put $zone/energy_uj 5000
    put $zone/max_energy_range_uj 262143328850
    put class/hwmon/hwmon0/name k10temp
    put class/hwmon/hwmon0/temp1_input 45125
    put class/micras/power '1\n2\n3\n4\n5\n6\n7\n8 9 10\n11 12 13\n14 15 16'
    run 0 in_private_mounts sh -ec 'mount --bind class /sys/class; exec "$@"' sh \
        papi_plugin_check --strict --timeout 60 "$STAGE/lib/papi/$1.so"
}

# The made-up kernel serves one thread at a time, and allocates when it keeps a log.
passes_on_a_made_up_pmu() {
    make_machine sapphirerapids
    run 0 on_fake_perf FAKE_PERF_LOG= FAKE_PERF_COUNTS='*=100' \
        papi_plugin_check --strict --timeout 60 -c listing -c open -c restart -c reads -c fork \
        -c leaks "$STAGE/lib/papi/$1.so"
}

check a_sound_plugin_keeps_every_clause
check finds no_reason init 'gave no reason'
check finds errno init 'returned 22'
check finds exits init 'ended the process in init'
check finds inits_once init 'after fini: the driver is busy'
check finds long_capabilities init 'beyond capabilities'
check finds twice listing 'twice'
check finds lists_on listing 'must stop'
check finds bad_formula listing 'formula of double'
check finds bad_postfix listing 'formula of double'
check finds bad_operand listing 'formula of double'
check finds bad_term listing 'no event fault'
check finds inheritable open 'close-on-exec'
check finds one_state open 'crashed in read'
check finds hangs restart 'hung in' 0.2
check finds start_resets restart 'faults fell from'
check finds not_still restart 'moved while stopped'
check finds read_resets reads 'faults fell from'
check finds allocates reads 'allocates memory'
check finds no_value reads 'no value for faults'
check finds overruns reads 'beyond set'
check finds no_baseline reads 'disagree'
check finds locks signals 'hung in' 0.3
check finds own_thread threads 'not the thread'
check finds child_stops fork 'stopped the parent'
check finds init_leaks leaks 'fini leaked 4 blocks'
check finds leaks_memory leaks 'close leaked 20 blocks'
check finds leaks_descriptor leaks 'leaked 20 descriptors'
check finds leaks_mapping leaks 'leaked 20 mappings'
check a_sound_device_plugin_keeps_every_clause
check finds_in_device overflows blocking 'cannot overflow'
check finds_in_device gives_up blocking 'EINTR'
check finds_in_device read_resets intervals 'maximum gpu_peak fell.*only begin_interval'
check finds_in_device floor_rises intervals 'minimum gpu_floor rose'
check finds_in_device fails_asleep levels 'give PAPI_SAMPLE_UNAVAILABLE'
check finds_in_device timed_level levels 'has a value and is marked'
check finds_in_device counter_asleep reads 'give its last total'
check finds_in_device check_takes check 'must not take the device'
check finds_in_device check_needs check 'needs the device'
check finds_in_device check_allows check 'open refuses: no counter left'
check finds_in_device of_thread sharing 'belong to no thread'
check finds_in_device own_thread sharing 'not the thread'
check finds_in_device narrow scopes 'narrower'
check finds_in_device own_device scopes 'in one process and'
check finds_in_device silent changes 'did not call host->events_changed' -o hotplug=yes
check finds_in_device silent listing 'did not call host->events_changed' -o hotplug=yes
check finds_in_device new_id changes 'another id' -o hotplug=yes
check finds_in_device opens_vanished changes 'has vanished' -o hotplug=yes -e gpu_late
check finds_in_device one_state entries 'same capabilities->state'
check finds_in_device ends_all entries "ended the first one's counting"
check finds_in_device none prefix 'gpu_peak is not found.*no pattern' --unprefixed-names 'gpu_w*'
check finds_in_device names_cpu prefix 'gives cpu_names' --unprefixed-names ''
check finds_in_device main_thread prefix 'thread that comes later' --unprefixed-names ''
check finds_in_device wrong_type devices 'gives the id 0'
check finds_in_device any_device devices 'beyond them'
check options_arrive_as_from_a_manifest
check a_crash_does_not_end_the_run
check missing_hardware_is_no_failure
check other_files_are_no_plugins
check mistakes_are_explained
for library in $(sed -n 's/^ *library: *//p' "$STAGE/etc/papi/manifest.yaml" | xargs); do
    check our_plugin_passes "$library"
done
check sysdetect_describes_devices
for plugin in powercap rapl coretemp micpower; do check passes_on_made_up_sensors $plugin; done
for plugin in perf_event_uncore topdown; do check passes_on_a_made_up_pmu $plugin; done
