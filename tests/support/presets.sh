# shellcheck shell=sh
# For test scripts, after tap.sh and machine.sh: count a preset table on the fake kernel.

# count_table TABLE [VARIABLE=VALUE...]: every preset must count with its own events. Leaves a line
# "PRESET VALUE" for each in the file counts.
count_table() {
    presets_table=$1
    shift
    on_fake_perf "$@" "$BUILD/obj/tests/programs/count_presets" "$presets_table" >counts
    has counts '^PAPI_TOT_INS '
}

# fits COUNTERS [REGEX SHARE]: no preset of the last count_table needed more counters of one PMU. An
# event whose config matches takes that share of a counter, and any other takes one.
fits() {
    awk -v counters="$1" -v special="${2:-^$}" -v share="${3:-1}" '
        $1 == "open" { pmu[$2] = $3; config[$2] = substr($4, 8) }
        $1 == "close" { delete pmu[$2] }
        $1 == "enable" {
            for (event in pmu) if (event + 0 < $2) next # a trial, or a further group
            split("", used)
            for (event in pmu) used[pmu[event]] += config[event] ~ special ? share : 1
            for (type in used) if (used[type] > counters) {
                printf "%s counters of %s:", used[type], type
                for (event in pmu) printf " %s", config[event]
                exit 1
            }
            sets++
        }
        END { if (!sets) exit 1 }' perf.log
}

# be_model x86|arm FIELD...: gives the machine another /proc/cpuinfo, as a line of its file would.
be_model() { (cd machine && echo "$*" | awk -f "$SOURCE/tests/support/machine.awk"); }

opened_configs() { awk '$1 == "open" { print $3, $4 }' perf.log | sort -u; }
