# shellcheck shell=sh
# For tests of regions and papi_stat, after tap.sh.

unset PAPI_GROUPS PAPI_GROUP_PATH PAPI_MULTIPLEX PAPI_OUTPUT_DIRECTORY PAPI_REPORT PAPI_HL_VERBOSE \
    PAPI_HL_EACH_VISIT PAPI_HL_CHECKPOINT PAPI_HL_TIMELINE PAPI_METRICS \
    OMPI_COMM_WORLD_RANK ALPS_APP_PE PMI_RANK PMIX_RANK SLURM_PROCID
PATH=$BUILD/obj/tests/programs:$PATH
FAULTS=perf::PAGE-FAULTS
REPORT=papi_hl_output/rank_000000.json

# faults_are ACTUAL EXPECTED [ERROR]. A sanitizer's shadow memory faults too, and adds to the count.
is_sanitized() { case $CFLAGS in *-fsanitize*) ;; *) false ;; esac }
faults_are() {
    if is_sanitized; then most=$((5 * $2 + 300)); else most=$(($2 + ${3:-0})); fi
    between "$1" $(($2 - ${3:-0})) $most
}

# need_no_thread_sanitizer REASON
need_no_thread_sanitizer() {
    case $CFLAGS in *-fsanitize=thread*) skip "$1" ;; esac
}

# csv_field NAME COLUMN: of that row of papi_stat's CSV in `out`.
csv_field() { awk -F, -v name="$1" -v column="$2" '$3 == name { print $column }' out; }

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

# Each record as PATH*VISITS.
# shellcheck disable=SC2016 # jq's variables
paths() {
    jq -r '[.threads[].regions | . as $all | def path_of: if .parent_region_id == "-1" then .name
        else ($all[.parent_region_id] | path_of) + "/" + .name end;
        .[] | path_of + "*" + .region_count] | join(" ")' "$REPORT"
}

# use_scripted EVENTS [OPTIONS]
use_scripted() {
    echo "components: [{name: scripted, library: $BUILD/obj/tests/plugins/scripted.so,
        options: {${2:-}}}]" >scripted.yaml
    export PAPI_MANIFEST_PATH="$PWD/scripted.yaml" PAPI_EVENTS="$1"
}
