#!/bin/sh
# Uncore events on the machines of tests/fixtures: what reaches the kernel, and the sums.
# shellcheck disable=SC2034
. "$SOURCE/tests/support/tap.sh"
. "$SOURCE/tests/support/machine.sh"

# sums VALUES ARGUMENT...
sums() {
    values=$1
    shift
    run 0 count_component perf_event_uncore "$@"
    equal "$(cat out)" "$values"
}

# refuses EVENT REGEX
refuses() {
    run 1 count_component perf_event_uncore "$1"
    has err "$2"
}

# leads TYPE CONFIG CPU..., follows TYPE CONFIG LEADER CPU...: as counted_events prints them. No
# mode is excluded, which these PMUs would refuse.
leads() {
    event="$1 $2"
    shift 2
    for cpu; do echo "$event leads pid=-1 cpu=$cpu disabled pinned"; done
}
follows() {
    event="$1 $2 in=$3"
    shift 3
    for cpu; do echo "$event pid=-1 cpu=$cpu"; done
}

# MACHINE READ_CONFIG WRITE_CONFIG
servers_count_every_box_on_every_socket() {
    make_machine "$1"
    counts="20:$2@0=1 20:$2@2=10 21:$2@0=100 21:$2@2=1000 *=5"
    sums '71104 1280 1111' MEM_READ_BYTES MEM_WRITE_BYTES uncore_imc/cas_count_read/
    {
        leads 20 "$2" 0 2 && leads 21 "$2" 0 2
        follows 20 "$3" "$2" 0 2 && follows 21 "$3" "$2" 0 2
    } | opened_exactly
}

a_box_or_a_socket_can_be_chosen() {
    make_machine skylake
    counts='20:0x304@3=10 21:0x304@0=100 21:0x304@2=1000 21:0x304@3=2000'
    sums 1100 uncore_imc_1/cas_count_read/
    leads 21 0x304 0 2 | opened_exactly
    sums 2010 UNCORE_IMC/event=4,umask=3/:cpu=3
    { leads 20 0x304 3 && leads 21 0x304 3; } | opened_exactly
    sums 6400 -c 0 MEM_READ_BYTES
}

granite_rapids_adds_both_halves() {
    make_machine graniterapids
    counts='20:0xcf05=1 20:0xcf06=2 20:0xf005=10 20:0xf006=20'
    sums '192 1920' MEM_READ_BYTES MEM_WRITE_BYTES
    # Kernels before February 2026 name only the first half.
    (cd machine/devices/uncore_imc_0/events && rm ./*_sch1 &&
        mv cas_count_read_sch0 cas_count_read && mv cas_count_write_sch0 cas_count_write)
    for model in 173 174 175 182; do
        sed -i "s/^model\t\t: .*/model\t\t: $model/" machine/cpuinfo
        sums '192 1920' MEM_READ_BYTES MEM_WRITE_BYTES
    done
}

clients_use_their_own_names() {
    make_machine sandybridge
    counts='20:0x1=1 20:0x2=10 25:0x20ff=2 26:0x20ff=3 26:0x30ff=20'
    sums '64 640' MEM_READ_BYTES MEM_WRITE_BYTES
    make_machine alderlake
    sums '320 1280' MEM_READ_BYTES MEM_WRITE_BYTES
}

amd_has_a_box_for_each_channel() {
    make_machine zen4
    counts='20:0x10a=1 21:0x10a=10 20:0x20a=100 21:0x20a=1000 *=7'
    sums '704 70400' MEM_READ_BYTES MEM_WRITE_BYTES
    {
        leads 20 0x10a 0 && leads 21 0x10a 2
        follows 20 0x20a 0x10a 0 && follows 21 0x20a 0x10a 2
    } | opened_exactly
    sums 10 amd_umc/event=0xa,rdwrmask=1/:cpu=3
    leads 21 0x10a 3 | opened_exactly
    sums '14 28' amd_df/event=0x11f,umask=0x7fe/ amd_l3/event=4,umask=0xff,enallcores,threadmask=3/
    { leads 11 0x10700fe1f 0 2 && leads 12 0x30080000000ff04 0 1 2 3; } | opened_exactly
}

energy_is_counted_once_for_each_package() {
    make_machine skylake
    counts='30:0x2=5'
    sums 10 power/energy-pkg/
    leads 30 0x2 0 2 | opened_exactly
    echo 0-3 >machine/devices/power/cpumask
    sums 20 power/energy-pkg/
    sed -i s/GenuineIntel/AuthenticAMD/ machine/cpuinfo # whose chiplets share a meter
    sums 10 power/energy-pkg/
    sed -i s/AuthenticAMD/GenuineIntel/ machine/cpuinfo
    echo 1 >machine/devices/power/events/energy-pkg.per-pkg
    sums 10 power/energy-pkg/
}

libpfm4s_names_work() {
    [ "$(uname -m)" = x86_64 ] || skip "libpfm4 has Intel's tables only on x86"
    make_machine skylake
    counts='21:0x304=5 30:0x2=7' fake=LIBPFM_ENCODE_INACTIVE=1
    sums 5 skx_unc_imc1::UNC_M_CAS_COUNT:RD:cpu=2
    leads 21 0x304 2 | opened_exactly
    sums 10 skx_unc_imc1::UNC_M_CAS_COUNT:RD
    sums 7 rapl::RAPL_ENERGY_PKG:cpu=0
    refuses skx_unc_imc1::UNC_M_CAS_COUNT 'needs a mask'
}

multiplexed_counts_are_scaled() {
    make_machine skylake
    counts='*=100' fake='FAKE_PERF_COUNTERS=1 FAKE_PERF_SHARE=20:0x304=50'
    run 1 count_component perf_event_uncore MEM_READ_BYTES MEM_WRITE_BYTES
    has err 'no counter is left'
    sums '25600 25600' -m MEM_READ_BYTES MEM_WRITE_BYTES
}

families_and_boxes_are_listed() {
    make_machine sapphirerapids
    run 0 count_component perf_event_uncore
    equal "$(grep -v -e :: -e ^unc_ out | xargs)" "MEM_READ_BYTES MEM_WRITE_BYTES power/energy-pkg/ \
uncore_imc/cas_count_read/ uncore_imc/cas_count_write/ uncore_imc_0/cas_count_read/ \
uncore_imc_0/cas_count_write/ uncore_imc_1/cas_count_read/ uncore_imc_1/cas_count_write/ \
uncore_imc_free_running/dclk/ uncore_imc_free_running_0/dclk/"
}

no_sum_is_partial() {
    make_machine skylake
    echo 1 >machine/devices/uncore_imc_1/events/cas_count_write.scale
    refuses uncore_imc/cas_count_write/ 'different units'
    rm machine/devices/uncore_imc_1/events/cas_count_read
    refuses uncore_imc/cas_count_read/ 'uncore_imc_1 has no event'
    refuses MEM_READ_BYTES 'none of the events'
    refuses uncore_imc/event=1/:cpu=9 'no box on an online CPU'
    fake=FAKE_PERF_REFUSE=21:0x1@2=19
    refuses uncore_imc/event=1/ 'cannot count'
    equal "$(grep -c '^open' perf.log)" "$(grep -c '^close' perf.log)"
}

an_unreadable_file_is_not_a_missing_one() {
    make_machine skylake
    echo 1 >machine/devices/power/events/energy-pkg.per-pkg
    for file in cpu/cpu2/topology/physical_package_id devices/uncore_imc_1/events/cas_count_read \
        devices/uncore_imc_1/cpumask; do
        ln -sf "${file##*/}" "machine/$file"
        refuses power/energy-pkg/ "cannot (read|list) .*/$file"
    done
}

no_pmu_disables_the_component() {
    make_machine zen3
    run 1 count_component perf_event_uncore
    has err 'disabled: the kernel offers no system-wide PMU'
}

# In a user namespace no capability counts, so the real kernel refuses.
the_reason_names_the_permission() {
    [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -gt 0 ] || skip "anyone may count here"
    unshare --user true 2>/dev/null || skip "no user namespaces here"
    make_machine skylake
    run 1 on_machine unshare --user "$BUILD/obj/tests/programs/count_component" perf_event_uncore
    has err 'disabled: .*(perf_event_paranoid|PERFMON)'
}

check servers_count_every_box_on_every_socket skylake 0x304 0xc04
check servers_count_every_box_on_every_socket icelake 0xf04 0x3004
check servers_count_every_box_on_every_socket sapphirerapids 0xcf05 0xf005
check a_box_or_a_socket_can_be_chosen
check granite_rapids_adds_both_halves
check clients_use_their_own_names
check amd_has_a_box_for_each_channel
check energy_is_counted_once_for_each_package
check libpfm4s_names_work
check multiplexed_counts_are_scaled
check families_and_boxes_are_listed
check no_sum_is_partial
check an_unreadable_file_is_not_a_missing_one
check no_pmu_disables_the_component
check the_reason_names_the_permission
