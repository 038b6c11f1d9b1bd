#!/bin/sh
# files.so: components from a manifest alone, and the shipped ones on made-up files.
# shellcheck disable=SC2016 # $1 and $cgroup are the manifest's
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"

export PAPI_MANIFEST_PATH=site.yaml

# events RULE...: the component `site`, whose first rule is on line 6. @ is the working folder.
events() {
    printf 'components:\n  - name: site\n    library: files.so\n    options:\n      events:\n' >site.yaml
    printf '        - %s\n' "$@" | sed "s,@,$PWD,g" >>site.yaml
}

# shipped NAME: that component, with its files under the working folder.
shipped() {
    sed -E "s,([\" ])(/sys/|/proc/),\\1$PWD\\2,g; s,[\$]cgroup/,$PWD/cgroup/,g" \
        "$STAGE/share/papi/components/$1.yaml" >events.yaml
    printf 'components:\n  - name: %s\n    options: {file: %s/events.yaml}\n' "$1" "$PWD" >site.yaml
}

put() {
    mkdir -p "$(dirname "$1")"
    printf '%b\n' "$2" >"$1"
}

# grows EVENTS SCRIPT VALUES: what the events count while the script runs.
grows() {
    run 0 papi_stat -x' ' -o result -e "$1" -- sh -c "$2"
    equal "$(awk '/^[^#]/ { print $1 + 0 }' result | xargs)$(cat err)" "$3"
}

two_entries_have_their_own_events() {
    cat >site.yaml <<END
components:
  - name: vm
    library: files.so
    options:
      events:
        - {name: FAULTS, path: /proc/vmstat, label: pgfault}
        - {name: FREE, path: /proc/meminfo, label: MemFree, kind: gauge, units: KiB}
  - name: site
    library: files.so
    options: {events: [{name: FAULTS, path: $PWD/a}]}
END
    put a 5
    run 0 papi_stat -x, -o result -e vm:::FAULTS,site:::FAULTS,vm:::FREE -- regions 3000
    # shellcheck disable=SC2046
    set -- $(awk -F, '/^[^#]/ { print int($1) }' result)
    between "$1" 3000 10000000
    equal "$2" 0
    between "$3" 1000 100000000000
}

numbers_are_found_by_label_line_column_and_key() {
    events '{name: A, path: @/t, label: two words, column: 2}' '{name: B, path: @/t, line: 2, column: 3}' \
        '{name: C, path: @/t, label: some, key: total}' '{name: D, path: @/t, key: n, sum_lines: yes}'
    put t 'two words 0 0\nx 0 0\nsome subtotal=1 total=0 n=0'
    grows site:::A,site:::B,site:::C,site:::D \
        'printf "two words 1 2\r\nx 3 4\nsome subtotal=5 total=6 n=7\nmore n=10" >t' '2 4 6 17'
}

a_line_beyond_the_first_page_is_found() {
    events '{name: A, path: @/t, label: last}'
    { seq -f 'line%g 1' 5000 && echo last 1; } >t
    grows site:::A 'echo last 43 | dd of=t conv=notrunc bs=1 seek=$(($(wc -c <t) - 7)) status=none' 42
}

patterns_put_their_parts_in_names() {
    events '{name: "$1:$2", alias: "$2_of_$1", path: "@/dev+*/stats", label: "r*", description: On $1}'
    put dev+10/stats 'heading\nrx: 1\nrest 2\ntx 3'
    put dev+9/stats 'rx:5'
    run 0 papi_native_avail -i site:::
    equal "$(grep -o 'site:::[^ ]*' out | xargs)" 'site:::9:x site:::10:x site:::10:est'
    has out 'On 10'
    grows site:::x_of_9 'echo rx:12 >dev+9/stats' 7
}

scales_fractions_and_formulas() {
    events '{name: WORDS, path: @/a, scale: 4}' '{name: HALVES, path: @/a, scale: 0.5}' \
        '{name: LOAD, path: @/b, kind: Gauge, type: real}' '{name: "a b", path: @/a}' \
        '{name: SUM, formula: "2 * words + {a b}"}' '{name: TWICE, formula: 2*LOAD}'
    put a 0
    put b -1.25
    grows site:::WORDS,site:::HALVES,site:::LOAD,site:::SUM,site:::TWICE 'echo 5 >a' '20 2.5 -1.25 45 -2.5'
}

counters_wrap_are_cleared_or_are_absent() {
    events '{name: WRAPS, path: @/a, width: 8}' '{name: CLEARED, path: @/b}' '{name: STEPS_BACK, path: @/c}' \
        '{name: LATE, path: @/d, label: x, zero_if_absent: true}' '{name: GOES, path: @/e, label: x, zero_if_absent: true}'
    put a 250 && put b 1000 && put c 100000 && put d 'y 1' && put e 'x 9'
    grows site:::WRAPS,site:::CLEARED,site:::STEPS_BACK,site:::LATE,site:::GOES \
        'echo 4 >a; echo 30 >b; echo 99999 >c; echo x 7 >d; : >e' '10 30 0 7 0'
}

files_may_be_replaced_or_caught_empty() {
    events '{name: A, path: @/a, label: n}' '{name: B, path: @/b, label: n, zero_if_absent: true}' \
        '{name: C, path: @/c, label: n, zero_if_absent: true, kind: gauge}'
    put a '\0357\0273\0277n 100' && put b 'n 1000' && put c 'n 45%'
    run 0 papi_stat -I 5 --json -o result -e site:::A,site:::B -- sh -c 'echo n 150 >t; mv t a; : >b; sleep 0.05; echo n 1003 >b'
    equal "$(jq -s '.[-1].summary.events[].value' result | xargs)" "50 3"
    run 1 papi_command_line site:::C
}

a_saturated_counter_gives_no_value() {
    events '{name: A, path: @/a, saturates: 4}'
    put a 15
    run 1 papi_command_line site:::A
    has out 'stopped at its highest value'
    put a 14
    papi_stat -e site:::A -- sh -c 'echo 15 >a' 2>err || true
    has err 'stopped at its highest value'
    lacks err ' 1  site:::A'
}

what_is_missing_says_why() {
    events '{name: A, path: @/a, label: typo}' '{name: B, path: @/absent}' '{name: C, formula: A + 1}'
    put a 'type 1'
    run 0 papi_component_avail
    has out 'no such label'
    events '{name: A, path: @/a, label: type}' '{name: B, path: @/absent}' '{name: C, formula: A + B}'
    run 1 papi_command_line site:::B site:::C
    has out 'absent does not exist.*site.yaml:7'
    has out 'B is missing here'
}

# refused RULE MESSAGE
refused() {
    events '{name: GOOD, path: /proc/vmstat, label: pgfault}' "$1"
    run 1 papi_command_line site:::GOOD
    has out "site.yaml:7: .*$2"
}

mistakes_are_refused_by_file_and_line() {
    refused '{name: A, path: /a, lable: x}' 'lable.*label'
    refused '{name: A, path: /a, path: /b}' 'duplicate key'
    refused '{name: good, path: /proc/vmstat, label: pgfree}' 'duplicate event'
    refused 'just text' 'is a mapping'
    refused '{path: /a}' 'needs a .name'
    refused '{name: A}' 'needs a .path'
    refused '{name: A, path: a}' 'begin with a slash'
    refused '{name: A, path: "/*"}' 'put .1 in it'
    refused '{name: $2, path: "/*"}' 'uses .2'
    refused '{name: A, path: /a, column: 0}' 'from 1 to'
    refused '{name: A, path: /a, width: 1.5}' 'whole number'
    refused '{name: A, path: /a, kind: gage}' 'gauge'
    refused '{name: A, path: /a, label: x, line: 1}' 'not both'
    refused '{name: A, path: /a, units: [x]}' 'single value'
    refused '{name: A, formula: GOOD +}' ''
    refused '{name: A, formula: GOOD + BAD}' 'BAD. is not an event'
    printf 'components:\n  - name: topdown\n    options: {a: {b: c}}\n' >site.yaml
    run 1 papi_command_line topdown:::SLOTS
    has out 'site.yaml:3: '
}

manifests_may_name_the_former_libraries() {
    printf 'components:\n  - {name: traffic, library: net.so}\n  - {name: card, library: micpower.so}\n' >site.yaml
    run 0 papi_command_line traffic:::lo:rx:bytes
    run 1 papi_command_line card:::tot0
    has out 'only a Xeon Phi'
}

infiniband_has_papis_names() {
    shipped infiniband
    port=sys/class/infiniband/mlx5_0/ports/1
    put $port/counters/port_rcv_data 5000000000 && put $port/counters/port_xmit_data 0
    put $port/counters/unicast_rcv_packets 1 && put $port/hw_counters/out_of_buffer 2
    put $port/counters/symbol_error 'N/A (no PMA)'
    grows infiniband:::mlx5_0_1_ext:port_rcv_data,mlx5_0_1:port_rcv_data,mlx5_0_1_ext:out_of_buffer \
        "echo 5000000100 >$port/counters/port_rcv_data" '100 100 0'
    run 0 papi_stat -g network --json -o result -- sh -c "echo 250000 >$port/counters/port_xmit_data"
    equal "$(jq '.summary | .metrics."InfiniBand sent".value * .times.elapsed.value * 10 | round' result)" 10
}

lustre_counts_lines_that_appear() {
    shipped lustre
    mount=$1/lustre/llite/my-fs-ffff8800
    put "$mount/stats" 'snapshot_time 1.5 secs.nsecs\nwrite_bytes 2 samples [bytes] 10 30 40'
    put "$mount/read_ahead_stats" 'snapshot_time 1.5 secs.nsecs'
    grows lustre:::my-fs_llread,my-fs-ffff8800/stats_llwrite,my-fs_wrong_readahead "
        printf 'read_bytes 1 samples [bytes] 7 7 7 49\nwrite_bytes 3 samples [bytes] 10 60 100\n' >$mount/stats
        echo '$2 3 samples [pages]' >$mount/read_ahead_stats" '7 60 3'
    put "${mount}1/stats" 'snapshot_time 1.5 secs.nsecs'
    run 0 papi_stat -g io --json -o result -- sh -c "echo read_bytes 1 samples [bytes] 1 1 5000000 >${mount}1/stats"
    equal "$(jq '.summary | .metrics."Lustre reads".value * .times.elapsed.value | round' result)" 5
}

cgroup_reads_each_kind_of_file() {
    shipped cgroup
    put cgroup/cpu.stat 'usage_usec 10\nthrottled_usec 0' && put cgroup/memory.peak 4096 && : >cgroup/io.stat
    put cgroup/io.pressure 'some avg10=0.00 total=1\nfull avg10=0.00 total=1'
    grows cgroup:::CPU_TIME,cgroup:::MEMORY_PEAK,cgroup:::IO_WRITE_BYTES,cgroup:::IO_PRESSURE_FULL '
        echo usage_usec 30 >cgroup/cpu.stat
        printf "8:0 rbytes=1 wbytes=512\n8:16 rbytes=1 wbytes=1024\n" >cgroup/io.stat
        printf "some avg10=0.00 total=9\nfull avg10=0.00 total=6\n" >cgroup/io.pressure' '20 4096 1536 5'
}

cgroup_is_that_of_the_job() {
    top=$(findmnt -n -t cgroup2 -o TARGET | head -n 1)
    job=$top/job_$$
    mkdir "$job" "$job/task_0" "$job/task_1" 2>/dev/null || skip "cannot make a control group"
    : >site.yaml
    in_task='echo 0 >"$0/cgroup.procs"; exec "$@"'
    sh -c "$in_task" "$job/task_0" papi_stat -g job --json -o result -- \
        sh -c "$in_task" "$job/task_1" regions spin:200 2>err || true
    rmdir "$job/task_0" "$job/task_1" "$job"
    between "$(jq '.summary.events."cgroup:::CPU_TIME".value | round' result)" 190000 600000
}

gpus_and_cray_nodes_have_levels_and_energy() {
    shipped amdgpu
    gpu=sys/bus/pci/drivers/amdgpu/0000:c1:00.0/drm/card1/device
    put $gpu/gpu_busy_percent 37 && put $gpu/hwmon/hwmon4/power1_input 90000000 && put $gpu/hwmon/hwmon4/energy1_input 5
    grows amdgpu:::card1:busy,amdgpu:::card1:power,amdgpu:::card1:energy "echo 25 >$gpu/hwmon/hwmon4/energy1_input" '37 90000000 20'
    shipped cray_pm
    put sys/cray/pm_counters/accel2_energy '100 J 1700000 us' && put sys/cray/pm_counters/power '650 W 1700000 us'
    grows PM_ENERGY:ACC2,PM_POWER:NODE 'echo 130 J 1800000 us >sys/cray/pm_counters/accel2_energy' '30 650'
}

each_shipped_component_gives_its_reason() {
    for pair in infiniband:adapter lustre:mounted cgroup:v2 amdgpu:driver cray_pm:Cray; do
        shipped "${pair%:*}"
        run 1 papi_command_line "${pair%:*}:::x"
        has out "disabled: .*${pair#*:}"
    done
}

check two_entries_have_their_own_events
check numbers_are_found_by_label_line_column_and_key
check a_line_beyond_the_first_page_is_found
check patterns_put_their_parts_in_names
check scales_fractions_and_formulas
check counters_wrap_are_cleared_or_are_absent
check files_may_be_replaced_or_caught_empty
check a_saturated_counter_gives_no_value
check what_is_missing_says_why
check mistakes_are_refused_by_file_and_line
check manifests_may_name_the_former_libraries
check infiniband_has_papis_names
check lustre_counts_lines_that_appear proc/fs 'read but discarded'
check lustre_counts_lines_that_appear sys/kernel/debug read_but_discarded
check cgroup_reads_each_kind_of_file
check cgroup_is_that_of_the_job
check gpus_and_cray_nodes_have_levels_and_energy
check each_shipped_component_gives_its_reason
