# shellcheck shell=sh
# For test scripts, after tap.sh: pretend to be one of the machines in tests/fixtures/machines.
#
# A machine's file has these lines:
#   include PART            the lines of parts/PART.txt
#   x86 VENDOR FAMILY MODEL STEPPING, or arm IMPLEMENTER PART VARIANT REVISION: for /proc/cpuinfo
#   packages N...           the package of each CPU, from CPU 0 on
#   pmu NAME:TYPE...        makes these PMUs; the lines that follow go into each of them
#   PATH TEXT               a file of those PMUs, such as "format/event config:0-7"

machine_lines() {
    while IFS= read -r machine_line; do
        case $machine_line in
        include\ *) machine_lines "$SOURCE/tests/fixtures/machines/parts/${machine_line#* }.txt" ;;
        *) printf '%s\n' "$machine_line" ;;
        esac
    done <"$1"
}

# make_machine NAME: builds it in ./machine, where a test may change it before it is used.
make_machine() {
    need_private_mounts
    rm -rf machine
    mkdir -p machine/devices
    machine_lines "$SOURCE/tests/fixtures/machines/$1.txt" >machine/lines
    (cd machine && awk -f "$SOURCE/tests/support/machine.awk" lines)
}

# on_machine COMMAND...: runs it with ./machine mounted, and the real perf_event_open.
on_machine() {
    # shellcheck disable=SC2016
    in_private_mounts sh -ec '
        mount --bind machine/devices /sys/bus/event_source/devices
        if [ -f machine/cpuinfo ]; then mount --bind machine/cpuinfo /proc/cpuinfo; fi
        if [ -d machine/cpu ]; then mount --bind machine/cpu /sys/devices/system/cpu; fi
        exec "$@"' sh "$@"
}

# on_fake_perf [VARIABLE=VALUE...] COMMAND...: likewise, with tests/preload/fake_perf.c for the
# kernel. Its log is left in perf.log.
on_fake_perf() {
    : >perf.log
    on_machine env FAKE_PERF_LOG="$PWD/perf.log" LD_PRELOAD="$BUILD/obj/tests/preload/fake_perf.so" \
        ASAN_OPTIONS="${ASAN_OPTIONS:-}:verify_asan_link_order=0" "$@"
}

# counted_events: prints the events that were open when perf.log last shows one enabled, so without
# trials. Each line has the type, the config, the leader's config or "leads", and the other fields.
counted_events() {
    awk '$1 == "open" {
            config[$2] = substr($4, 8)
            line[$2] = substr($3, 6) " " config[$2]
            for (i = 5; i <= NF; i++)
                line[$2] = line[$2] " " ($i == "leader=none" ? "leads" : \
                                         $i ~ /^leader=/ ? "in=" config[substr($i, 8)] : $i)
            last = $2
        }
        $1 == "close" { delete line[$2] }
        $1 == "enable" { all = ""; for (i = 1; i <= last; i++) if (i in line) all = all line[i] "\n" }
        END { printf "%s", all }' perf.log
}

# opened_exactly: the output of counted_events is standard input.
opened_exactly() {
    counted_events >opened
    diff - opened || fail "other events were opened (>) than expected (<)"
}

# The arguments of tests/programs/count_component, which runs on the fake with the VARIABLE=VALUE
# words of $fake and the counts of $counts.
count_component() {
    # shellcheck disable=SC2086
    on_fake_perf ${fake:-} FAKE_PERF_COUNTS="${counts:-}" \
        "$BUILD/obj/tests/programs/count_component" "$@"
}
