#!/bin/sh
# The arm64 guest as an attached device. Its papi_mic_agent talks over an emulated serial line.
# shellcheck source=../../support/tap.sh
. "$SOURCE/tests/support/tap.sh"

# One boot serves all connections in turn. A serial line has no end of input, so the agent stays,
# and each connection after the first is given the greeting that the first one saw.
mkfifo line.in line.out
line=$PWD/line
(
    cd "$GUEST_BUILD" || exit
    GUEST_QEMU="-chardev pipe,id=line,path=$line -device pci-serial,chardev=line -pidfile $line.pid" \
        exec "$SOURCE/tests/guest/pmu-guest" run sh -c 'exec 3<>/dev/ttyS0 && stty raw -echo <&3 &&
            stage/bin/papi_mic_agent <&3 >&3'
) >guest.log 2>&1 &
trap 'kill "$(cat "$line.pid")"; wait' EXIT
cat >connect <<END
#!/bin/sh
[ -s "$line.greeting" ] || head -n 1 "$line.out" >"$line.greeting"
cat "$line.greeting" "$line.out" &
cat >"$line.in"
kill \$!
END
chmod +x connect
echo "components: [{name: mic, options: {devices: guest, command: '$PWD/connect', timeout: 90}}]" >host.yaml
export PAPI_MANIFEST_PATH="$PWD/host.yaml"

its_own_hardware_and_events_are_listed() {
    run 0 papi_hybrid_native_avail --mic 0
    has out '^Vendor string and code +: ARM'
    has out '^Total cores +: 1$'
    has out '^Model string and code +: ARM Cortex A57'
    has out '^\| mic:::guest:(arm_ac57::)?INST_RETIRED '
}

# The guest is idle but for the agent. Each instruction takes one nanosecond of its time.
instructions_are_counted_in_every_mode() {
    run 0 "$BUILD/obj/tests/programs/count_sleep" 50 mic:::guest:PAPI_TOT_INS \
        mic:::guest:INST_RETIRED:u mic:::guest:INST_RETIRED:k mic:::guest:perf::CPU-CLOCK
    read -r _ _ all user kernel clock <out
    cat out
    between "$user" 100 100000
    between "$kernel" 1000 "$clock"
    equal $((user + kernel)) "$all"
}

check its_own_hardware_and_events_are_listed
check instructions_are_counted_in_every_mode
