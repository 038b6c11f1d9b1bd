#!/bin/sh
# Usage: report.sh FOLDER-OF-OUR-TOOLS REGIONS-PROGRAM. Each rank's file is a copy of a real one,
# with 50 regions and the `os` group, under another rank and host. It fails if a target is missed.
set -eu

report=$1/papi_report regions=$2
if ! [ -x /usr/bin/time ]; then
    echo "bench-report skipped: it needs GNU time"
    exit 0
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

PAPI_EVENTS='' PAPI_GROUPS=os PAPI_OUTPUT_DIRECTORY=$work "$regions" \
    x10 [ +phase% x4 [ +step% 100 -step% ] -phase% ]

for ranks in 1000 10000; do
    mkdir "$work/$ranks"
    # A host for each rank takes the most memory.
    awk -v ranks=$ranks -v folder="$work/$ranks" '
        !/^ *"(host|rank|ranks)":/ { if (has_origin) tail = tail $0 "\n"; else head = head $0 "\n"; next }
        { has_origin = 1 }
        END {
            for (rank = 0; rank < ranks; rank++) {
                file = sprintf("%s/rank_%06d.json", folder, rank)
                printf "%s\"host\": \"node%d\", \"rank\": %d, \"ranks\": %d,\n", head, rank, rank, ranks >file
                printf "%s", tail >file
                close(file)
            }
        }' "$work/papi_hl_output/rank_000000.json"
    for format in --csv --html; do
        /usr/bin/time -o "$work/times" -a -f "$ranks $format %e %U %S %M" \
            "$report" $format -o "$work/result$format" "$work/$ranks"
    done
    [ "$(grep -c ",Visits,,inclusive,$ranks," "$work/result--csv")" = 50 ]
done

echo "papi_report, 50 regions and $(wc -c <"$work/1000/rank_000000.json") bytes a rank, on $(nproc) CPUs"
awk '
    BEGIN { printf "%6s %-7s %8s %8s %6s\n", "ranks", "output", "seconds", "CPU s", "MiB" }
    { printf "%6d %-7s %8.2f %8.2f %6.1f\n", $1, $2, $3, $4 + $5, $6 / 1024; cpu[$1] += $4 + $5 }
    $3 >= 10 || $6 >= 200 * 1024 { missed = 1 }
    END {
        growth = cpu[10000] / cpu[1000]
        printf "Ten times the ranks take %.1f times the CPU time.\n", growth
        if (missed || growth > 15) { print "Missed: 10 s, 200 MiB and linear growth."; exit 1 }
    }' "$work/times"
