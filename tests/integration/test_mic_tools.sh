#!/bin/sh
# The mic component's options, its two commands, and a real OpenSSH server.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/loopback_ssh.sh
. "$SOURCE/tests/support/loopback_ssh.sh"

count_sleep=$BUILD/obj/tests/programs/count_sleep

# options YAML: the keys under the mic component's `options`.
options() {
    printf 'components: [{name: mic, options: {timeout: 60, %s}}]\n' "$1" >host.yaml
    export PAPI_MANIFEST_PATH="$PWD/host.yaml"
}

stand_in_devices() {
    [ ! -d /sys/class/mic ] || skip "this machine has real cards"
    PATH=$SOURCE/tests/fixtures/mic:$PATH
    [ -x "$SOURCE/tests/fixtures/mic/ssh" ] || fail "the real ssh would be run"
    options "${1:-devices: [mic0, mic1]}"
    echo 0 0 0 0 >mic0.dials
}

the_default_command_is_ssh_without_prompts() {
    stand_in_devices
    run 0 "$count_sleep" 0 mic:::mic0:WORK
    has mic0.calls '^[0-9]+ -T -oBatchMode=yes -oConnectTimeout=61 mic0 papi_mic_agent$'
}

a_typo_gets_the_devices_nearest_name() {
    stand_in_devices
    run 1 papi_command_line mic:::mic0:WORC
    has out 'did you mean .*WORK'
    lacks out 'mic component is disabled'
}

a_command_is_a_list_or_one_line() {
    for command in '[ssh, "-p a;b", "{device}", papi_mic_agent]' '" ssh  -p {Device} papi_mic_agent "'; do
        stand_in_devices "devices: ' dpu; mic0,', command: $command"
        run 0 "$count_sleep" 0 mic:::mic0:WORK
    done
    has mic0.calls ' -p a;b mic0 papi_mic_agent$'
    has mic0.calls ' -p mic0 papi_mic_agent$'
}

# bad_options YAML REASON
bad_options() {
    stand_in_devices "$1"
    run 1 "$count_sleep" 0 mic:::mic0:WORK
    has err "$2"
    [ ! -e mic0.calls ]
}

a_device_is_listed_with_its_header() {
    stand_in_devices
    echo 'exit 255' >mic0.login
    run 0 papi_hybrid_native_avail --mic 1 -i dials:::WORK
    equal "$(head -n 1 out)" 'Number of Target devices installed: 2'
    has out '^\| mic:::mic1:dials:::WORK '
    has out 'Units: 0.5 kB'
    has out '^\|     :HALF '
    has out 'Total events reported: 1$'
    [ ! -e mic0.calls ] || fail "it connected to another device"
    # The stand-in device is this machine, so every line of the header must come through as it is.
    sed -n '/^PAPI version/,/^Fast counter/p' out >theirs
    run 0 papi_hybrid_native_avail -i no-such-text
    lacks out 'Target devices|Component: mic$'
    sed -n '/^PAPI version/,/^Fast counter/p' out | diff - theirs
    has theirs '^Total cores +: [1-9]'
}

it_takes_the_flags_of_papi_native_avail() {
    stand_in_devices
    run 0 papi_hybrid_native_avail --mic 0 -d --nogroups --noumasks -i dials -x MANY
    has out 'Total events reported: 8$'
    lacks out HALF
    run 0 papi_hybrid_native_avail --mic 0 -e dials:::LOCKED
    has out '^Event name: +mic:::mic0:dials:::LOCKED$'
    has out 'because: .*mic0: .*this dial is locked'
    run 0 papi_hybrid_native_avail --mic 0 --darr --dear --iarr --iear --opcm
    has out 'Total events reported: 0$'
    need_command jq
    run 0 papi_hybrid_native_avail --mic 0 --json -i HEAT -i dials:::HEAT
    jq -e '.machine.cpus > 0 and any(.events[]; .name == "mic:::mic0:dials:::HEAT")' out
}

a_bad_index_gives_the_range() {
    stand_in_devices
    run 1 papi_hybrid_native_avail --mic
    has err 'from 0 to 1$'
    for index in '' two 1x -1 2 99999999999999999999; do
        run 1 papi_hybrid_native_avail --mic "$index"
        has err 'from 0 to 1'
        has out 'installed: 2$'
    done
    options ''
    run 1 papi_hybrid_native_avail --mic 0
    has out 'installed: 0$'
    has err 'no Xeon Phi card'
}

a_device_that_is_down_hides_no_other() {
    stand_in_devices
    echo 'echo No route to host >&2; exit 255' >mic1.login
    run 1 papi_hybrid_native_avail --mic 1
    has err 'mic1: .*No route to host'
    run 0 papi_native_avail -i mic0:dials:::HEAT -i mic1
    has out 'mic:::mic0:dials:::HEAT'
    has out 'Note: mic1: '
    cp mic1.login mic0.login
    run 1 papi_native_avail -i mic0
    has err 'No route to host'
}

the_plugin_keeps_its_contract() {
    stand_in_devices
    run 0 papi_plugin_check --strict -t 60 -o devices=mic0 -o timeout=60 -e mic0:dials:::WORK \
        -e mic0:dials:::HEAT "$STAGE"/lib*/papi/mic.so
}

# The bytes are those of the example in docs/mic-protocol.md, and hold for any byte order.
the_agent_speaks_the_documented_bytes() {
    stand_in_devices
    echo 0 0 0 21.5 >mic0.dials
    {
        printf '\0\0\0\011\0\0\0\1\0\0\0\3\0\0\0\7HEAT\0'
        printf '\0\0\0\4\0\0\0\2\0\0\0\5\0\0\0\7'
        printf '\0\0\0\4\0\0\0\3\0\0\0\7\0\0\0\7'
    } | run 0 ssh mic0 papi_mic_agent
    equal "$(head -n 1 out)" 'PAPI-MIC-AGENT 1'
    equal "$(tail -c +18 out | od -An -v -tx1 | tr -d ' \n')" \
        "$(printf %08x 0 1 0 0 2 0 8 3 0)4035800000000000"
}

the_agent_refuses_bad_requests() {
    printf 'hello, is anybody there?\n' | run 1 papi_mic_agent
    has err oversized
    printf '\0\0\0\4\0\0\0\1\0\0\0\7\0' | run 1 papi_mic_agent
    has err truncated
    printf '\0\0\0\1\0\0\0\1\0\0\0\2x' | run 1 papi_mic_agent
    has err malformed
    printf '\0\0\0\0\0\0\0\1\0\0\0\77\0\0\0\4\0\0\0\2\0\0\0\7\0\0\0\7' | run 0 papi_mic_agent
    has out 'too old for this request'
    has out 'no such set'
}

the_cpu_clock_through_openssh_is_wall_time_on_every_cpu() {
    need_counting machine
    start_loopback_ssh
    options 'devices: 127.0.0.1'
    run 0 "$count_sleep" 500 mic:::127.0.0.1:perf::CPU-CLOCK
    read -r least most clock <out
    cpus=$(getconf _NPROCESSORS_ONLN)
    between "$clock" $((least * cpus * 98 / 100)) $((most * cpus * 102 / 100))
}

openssh_refuses_another_key_without_a_prompt() {
    start_loopback_ssh
    options 'devices: 127.0.0.1'
    cp host_key user_key.other
    sed -i 's/user_key"/user_key.other"/' ssh_config
    run 1 "$count_sleep" 0 mic:::127.0.0.1:perf::CPU-CLOCK
    has err '127.0.0.1: .ssh. ended before the agent answered.*Permission denied'
}

check the_default_command_is_ssh_without_prompts
check a_typo_gets_the_devices_nearest_name
check a_command_is_a_list_or_one_line
check bad_options 'devices: [mic0, -v]' '-v. in the option .devices. is no name'
check bad_options 'devices: "mic0|true"' 'is no name for a device'
check bad_options "devices: '$(seq -s , 33)'" '32 devices at most'
check bad_options 'devices: mic0, command: "ssh \"a b\""' 'write it as a list of words'
check bad_options 'devices: mic0, comand: ssh' 'comand'
check a_device_is_listed_with_its_header
check it_takes_the_flags_of_papi_native_avail
check a_bad_index_gives_the_range
check a_device_that_is_down_hides_no_other
check the_plugin_keeps_its_contract
check the_agent_speaks_the_documented_bytes
check the_agent_refuses_bad_requests
check the_cpu_clock_through_openssh_is_wall_time_on_every_cpu
check openssh_refuses_another_key_without_a_prompt
