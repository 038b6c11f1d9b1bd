#!/bin/sh
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/loopback_ssh.sh
. "$SOURCE/tests/support/loopback_ssh.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

# compare LABEL COMMAND: the command is the transport, which runs the agent or cat.
compare() {
    echo "components: [{name: mic, options: {devices: here, command: $2 papi_mic_agent}}]" >host.yaml
    printf '%-12s' "$1"
    PAPI_MANIFEST_PATH=host.yaml "$BUILD/obj/tests/bench/mic" "$2 cat"
}

echo "A read of four software events on $(getconf _NPROCESSORS_ONLN) CPUs through mic (medians, in us):"
printf '%-12s%12s%12s%8s%24s\n' transport 'round trip' PAPI_read ratio 'same read, not remote'
(start_loopback_ssh && compare OpenSSH 'ssh -T -oBatchMode=yes 127.0.0.1')
compare 'socket only' env || echo 'This needs root, or kernel.perf_event_paranoid=0.'
