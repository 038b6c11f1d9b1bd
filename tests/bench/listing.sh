#!/bin/sh
# Usage: listing.sh FOLDER-OF-OUR-TOOLS. The two list different numbers of events, so the lines of
# output are shown too.
set -eu

ours=$1 peer=${PAPI_PEER:-/nonexistent}/bin
if [ -z "${PAPI_PEER:-}" ] || ! command -v hyperfine >/dev/null; then
    echo "bench-listing skipped: it needs hyperfine, and PAPI_PEER set to a PAPI installation"
    exit 0
fi
results=$(mktemp)
trap 'rm -f "$results"' EXIT

printf '%-34s %12s %8s %12s %8s\n' "Median of ${RUNS:=30} runs" "Papillon ms" lines "PAPI ms" lines
for command in papi_avail "papi_avail -a" papi_component_avail papi_native_avail \
    "papi_native_avail --noqual" "papi_native_avail -i FAULT" "papi_native_avail -c" papi_decode \
    papi_xml_event_info; do
    hyperfine --shell=none --warmup 2 --runs "$RUNS" --style none --export-csv "$results" \
        "$ours/$command" "$peer/$command" 2>/dev/null
    awk -F, -v command="$command" -v our_lines="$(sh -c "$ours/$command" 2>/dev/null | wc -l)" \
        -v peer_lines="$(sh -c "$peer/$command" 2>/dev/null | wc -l)" '
        NR == 2 { ours = $4 }
        NR == 3 { printf "%-34s %12.1f %8d %12.1f %8d\n", command, 1000 * ours, our_lines, 1000 * $4, peer_lines }
    ' "$results"
done
