# shellcheck shell=sh
# For tests of regions and papi_stat, after tap.sh.

unset PAPI_GROUPS PAPI_GROUP_PATH PAPI_MULTIPLEX PAPI_OUTPUT_DIRECTORY PAPI_REPORT PAPI_HL_VERBOSE \
    PAPI_HL_EACH_VISIT OMPI_COMM_WORLD_RANK ALPS_APP_PE PMI_RANK PMIX_RANK SLURM_PROCID
PATH=$BUILD/obj/tests/programs:$PATH
FAULTS=perf::PAGE-FAULTS
REPORT=papi_hl_output/rank_000000.json

# A sanitizer's shadow memory faults too, so that counts are then only close.
case $CFLAGS in *-fsanitize*) FAULT_SLACK=150 ;; *) FAULT_SLACK=0 ;; esac

# faults_are ACTUAL EXPECTED
faults_are() { between "$1" "$2" $(($2 + FAULT_SLACK)); }

# field NAME KEY [FILE]: that key of each record of that name, on one line.
field() {
    jq -r --arg name "$1" --arg key "$2" \
        '[.threads[].regions[] | select(.name == $name) | .[$key] | .region_value? // .] | join(" ")' \
        "${3:-$REPORT}"
}

faults_in() { field "$1" "$FAULTS" "${2:-$REPORT}"; }

# holds CONDITION [FILE...]: a jq condition, true of each file.
holds() {
    condition=$1
    shift
    for file in "${@:-$REPORT}"; do
        jq -e "$condition" "$file" >/dev/null || fail "not ($condition): $(head -c 6000 "$file")"
    done
}
