#!/bin/sh
# Names with `*` in metric groups, and searches among long names.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

use_long_names() {
    echo "components: [{name: long, library: $BUILD/obj/tests/plugins/long_names.so}]" >long.yaml
    export PAPI_MANIFEST_PATH=long.yaml
}

# sum_of PATTERN
sum_of() {
    printf 'event parts = %s\nmetric Sum = parts\n' "$1" >sum.group
    run 0 papi_stat --json -o result -g ./sum.group true
    jq .summary.metrics.Sum.value result
}

a_sum_takes_in_long_names() {
    use_long_names
    equal "$(sum_of 'long:::part_*')" 111
}

a_search_finds_masks_with_long_names() {
    use_long_names
    run 0 papi_native_avail --json -i needle
    equal "$(jq '[.events[] | select(.component == "long")] | length' out)" 3
}

the_cpus_events_match_though_they_have_no_prefix() {
    between "$(sum_of 'perf_event:::perf::M*OR-FAULTS')" 1 100000
}

# Two sockets, whose rated power all may read.
make_zones() {
    for package in 0 1; do
        zone=class/powercap/intel-rapl:$package
        mkdir -p $zone
        echo package-$package >$zone/name
        echo 262143328850 >$zone/max_energy_range_uj
        echo 1000000 >$zone/energy_uj
        echo 205000000 >$zone/constraint_0_max_power_uw
    done
}

# Without the capabilities that let root read any file.
measure_energy() {
    in_private_mounts sh -c 'mount --bind class /sys/class &&
        setpriv --bounding-set -all --inh-caps -all papi_stat -g energy true' >out 2>err || true
}

energy_that_may_not_be_read_names_the_permission() {
    need_private_mounts
    need_command setpriv
    make_zones
    chmod 0 class/powercap/intel-rapl:1/energy_uj
    measure_energy
    has err 'may lack events: cannot read .*intel-rapl:1/energy_uj: Permission denied'
    chmod 0 class/powercap/intel-rapl:0/energy_uj
    measure_energy
    has err 'cannot count rapl:::PACKAGE_ENERGY.*energy_uj: Permission denied; run as root.*chmod o\+r'
    lacks err 'no event here matches'
}

check a_sum_takes_in_long_names
check a_search_finds_masks_with_long_names
check the_cpus_events_match_though_they_have_no_prefix
check energy_that_may_not_be_read_names_the_permission
