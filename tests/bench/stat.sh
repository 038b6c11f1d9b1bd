#!/bin/sh
# Usage: stat.sh PAPI_STAT REGIONS. The second is the test program, which touches pages here.
set -eu

if ! command -v hyperfine >/dev/null || ! perf stat -e page-faults:u true 2>/dev/null; then
    echo "bench-stat skipped: it needs hyperfine and a working perf"
    exit 0
fi
RUNS=${RUNS:-31} times=$(mktemp)
trap 'rm -f "$times"' EXIT
work="$2 1000 fork [ 1000 ] t2 [ 500 ]"

# One run of each in turn, so that a change of load meets all alike.
for _ in $(seq "$RUNS"); do
    hyperfine --shell=none --runs 1 --style none --export-csv /dev/stdout \
        -n "the command alone" "$work" \
        -n "papi_stat -e perf::PAGE-FAULTS" "$1 -e perf::PAGE-FAULTS $work" \
        -n "perf stat -e page-faults:u" "perf stat -e page-faults:u $work" \
        -n "papi_stat" "$1 $work" -n "perf stat" "perf stat $work" | tail -n 5
done >"$times"

echo "A command with a child and two threads; median of $RUNS runs (ms):"
sort -t, -k1,1 -k2,2g "$times" |
    awk -F, -v middle=$((RUNS / 2 + 1)) '++seen[$1] == middle { printf "  %-32s %8.2f\n", $1, 1000 * $2 }'
# shellcheck disable=SC2086 # several words
echo "Page faults: papi_stat $("$1" --csv -e perf::PAGE-FAULTS $work 2>&1 | awk -F, 'NR == 2 { print $4 }')," \
    "perf stat $(perf stat -x, -e page-faults:u $work 2>&1 | cut -d, -f1)"
