#!/bin/sh
# Reports of processes that do not end well, and what regions must not do to their host.
# shellcheck disable=SC2016,SC2035 # jq's variables; ?NAME is no pattern here
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"
set -f
export PAPI_EVENTS="$FAULTS"

# With no core file, no signal that the caller has ignored, and no hang.
doomed() { prlimit --core=0 timeout --foreground -s KILL 60 env --default-signal regions "$@"; }
# A word for `regions`, which waits until the report has that text.
await() { echo "sh:until grep -qs '$1' $REPORT; do sleep 0.02; done"; }

# ---- Signals ----

# The arguments are the signal's name and number, and the word that raises it.
a_fatal_signal_writes_the_report() {
    run $((128 + $2)) doomed +done 100 -done +outer 200 +inner 50 -inner +inner 300 "${3:-raise:$2}"
    equal "$(paths)" "done*1 outer*1 outer/inner*2"
    faults_are "$(faults_in "done")" 100
    faults_are "$(faults_in outer)" 560 10 # the handler has its code and its stack to map
    faults_are "$(faults_in inner)" 360 10
    equal "$(jq -c '[.papillon.cut_short, .papillon.problems, (.threads[].details | map_values(.open))]' \
        "$REPORT")" "[\"$1\",[],{\"1\":1,\"2\":1}]"
}

a_whole_run_says_when_it_ran() {
    before=$(date +%s)
    regions +a -a
    holds ".papillon | .cut_short == null and $before <= .began and .began < .written and
        .written < $(date +%s) + 1"
}

other_threads_open_regions_count() {
    need_no_thread_sanitizer "it takes a sequence lock for a race"
    export PAPI_EVENTS="$1" PAPI_HL_TIMELINE=1
    [ -z "${2:-}" ] || export PAPI_MULTIPLEX=1
    run 143 doomed d3 [ +work 10 -work +work 300 ] raise:15
    holds '[.threads[] | .details."0".open, .regions."0".region_count, (.timeline.visits | map(.open))] ==
        [range(3) | 1, "2", [null, 1]]'
    counts=$(faults_in work)
    for faults in ${counts:?}; do faults_are "$faults" 313 3; done
}

# Each visit has one fault, so the sums show a copy that a change has crossed.
busy_threads_are_copied_whole() {
    need_no_thread_sanitizer "it takes a sequence lock for a race"
    export PAPI_EVENTS="$1" PAPI_HL_CHECKPOINT=0.01
    for _ in 1 2 3; do
        run 143 doomed b2 [ +all x100000000 [ +a 1 -a ] ] "$(await 'count": "[0-9][0-9][0-9]')" 'sh:kill $PPID' sleep:60000
        is_sanitized || holds '[.threads[].regions | select(."1") | map([.region_count, ."perf::PAGE-FAULTS" | tonumber]) |
            .[0][1] >= .[1][1] and (.[1][0] - .[1][1] | . >= -8 and . <= 1)] | length > 0 and all'
        rm -r papi_hl_output
    done
}

a_blocking_plugin_counts_to_its_last_read() {
    use_scripted scripted:::WORK "blocks: yes"
    run 143 doomed WORK:0 +a WORK:5 +b -b WORK:70 raise:15
    equal "$(field a scripted:::WORK)" 5
    holds '.threads."0".details."0" == {open: 1, behind: ["scripted:::WORK"]}'
    run 0 doomed WORK:0 +a WORK:75 write _exit
    equal "$(field a scripted:::WORK)" 75
    holds '.threads."0".details."0" == {open: 1}'
}

an_unread_region_has_no_mean_from_before_it() {
    use_scripted scripted:::MEAN "blocks: yes"
    run 143 doomed +a see:3 -a see:777 +b see:5 raise:15
    holds '[.threads[].regions[]."scripted:::MEAN"] == ["3", null]'
}

open_regions_have_their_extremes() {
    use_scripted scripted:::HIGHEST
    run 143 doomed +a see:1 +b see:9 +c see:4 raise:15
    holds '[.threads[].regions[]."scripted:::HIGHEST"] == ["9", "9", "4"]'
}

a_programs_own_handlers_stay_its_own() {
    run 0 doomed on:15:chain +a raise:15 -a
    run 0 doomed +a on:15:chain raise:15 -a
    holds '.papillon.cut_short == null'
    run 0 env --ignore-signal=HUP regions +a raise:1 -a
    run 3 doomed on:15:exit +a 200 raise:15
    holds '.papillon.cut_short == "SIGTERM" and .threads[].details[].open == 1'
    run 3 doomed on:10:write +b raise:10
    equal "$(paths)" "b*1"
}

# A second thread makes malloc take its lock.
the_writer_does_not_wait_for_malloc() {
    is_sanitized && skip "the sanitizer's own exit allocates"
    for _ in 1 2 3 4 5 6; do
        run "$2" doomed t1 [ 1 ] +a -a +never-ended "$1" 'sh:(sleep 0.02; kill $PPID) &' malloc
        has "$REPORT" '"name": "a"'
        rm "$REPORT"
    done
}

a_forked_child_dies_alone() {
    run 1 doomed +parent fork [ raise:15 ]
    equal "$(ls papi_hl_output)" rank_000000.json
    run 1 doomed +parent fork [ +child raise:15 ]
    holds '.papillon.cut_short == "SIGTERM" and [.threads[].regions[].name] == ["child"]' \
        papi_hl_output/rank_1000000.json
}

# ---- Checkpoints ----

a_killed_process_leaves_its_checkpoint() {
    need_no_thread_sanitizer "it takes a sequence lock for a race"
    PAPI_HL_CHECKPOINT=" 0.02 s" run 137 doomed +all +a 200 -a +last "$(await last)" raise:9
    equal "$(paths)" "all*1 all/a*1 all/last*1"
    faults_are "$(faults_in a)" 200
    holds '.papillon.cut_short == "checkpoint"'
}

writing_is_in_no_threads_counts() {
    need_no_thread_sanitizer "it takes a sequence lock for a race"
    PAPI_HL_CHECKPOINT=0.01 run 0 doomed sleep:0 raise:0 write +a x100 [ +r% -r% ] 7 sleep:100 write -a
    faults_are "$(faults_in a)" 7
    equal "$(find . -name '*.json' -o -name '*.part')" "./$REPORT"
    holds '.papillon.cut_short == null and .threads."0".details == {}'
}

checkpoints_go_on_in_a_child_and_after_threads() {
    need_no_thread_sanitizer "it takes a sequence lock for a race"
    export PAPI_HL_CHECKPOINT=0.02
    run 0 doomed t1 [ +first -first ] "$(await first)" t1 [ +second -second ] "$(await second)" _exit
    equal "$(paths)" "first*1 second*1"
    REPORT=papi_hl_output/rank_1000000.json
    run 0 doomed +parent fork [ +child "$(await child)" _exit ] -parent
    equal "$(paths)" "child*1"
}

shutdown_may_meet_a_checkpoint() {
    need_no_thread_sanitizer "it takes a sequence lock for a race"
    PAPI_MULTIPLEX=1 PAPI_HL_CHECKPOINT=0.01 run 0 doomed x60 [ +a -a +open sleep:2 shutdown ]
    equal "$(paths)" "a*60"
}

zero_switches_checkpoints_and_handlers_off() {
    PAPI_HL_CHECKPOINT=0 run 143 doomed +a -a 'sh:ls /proc/$PPID/task' raise:15
    equal "$(ls papi_hl_output)" ""
    is_sanitized || equal "$(wc -l <out)" 1
    PAPI_HL_CHECKPOINT=1,5 run 0 doomed +a -a
    has err 'PAPI_HL_CHECKPOINT is "1,5", and must be a number of seconds'
}

our_threads_take_no_signals_and_keep_no_process_alive() {
    need_no_thread_sanitizer "it takes a sequence lock for a race"
    use_scripted scripted:::LEVEL
    run 0 doomed +a 'sh:cd /proc/$PPID/task && grep SigBlk $(ls | grep -vx $PPID | sed "s|$|/status|")' \
        -a b1 [ +b -b ] pthread_exit
    equal "$(grep -c 'fffffff.[7f]ffbfeff' out) $(wc -l <out)" "2 2"
    equal "$(paths)" "a*1 b*1"
}

the_static_library_may_be_unloaded() {
    echo '#include <papi.h>
        void work(void) { PAPI_hl_region_begin("a"); PAPI_hl_region_end("a"); }' >work.c
    echo '#include <dlfcn.h>
        #include <pthread.h>
        #include <signal.h>
        #include <unistd.h>
        static void *load(void *unused) {
            void *library = dlopen("./work.so", RTLD_NOW);
            ((void (*)(void))dlsym(library, "work"))();
            dlclose(library);
            return unused;
        }
        int main(void) {
            pthread_t thread;
            pthread_create(&thread, 0, load, 0);
            pthread_join(thread, 0);
            usleep(50000);
            return raise(SIGTERM);
        }' >host.c
    # shellcheck disable=SC2086 # several words
    $CC $CFLAGS -shared -fPIC -I"$STAGE/include" work.c "$STAGE/lib/libpapi.a" -lyaml -o work.so &&
        $CC $CFLAGS -pthread host.c -ldl -o host
    LD_LIBRARY_PATH=$STAGE/lib PAPI_HL_CHECKPOINT=0.01 run 143 ./host
    holds '.papillon.cut_short == "SIGTERM"'
}

# ---- The host ----

many_threads_leave_the_program_its_descriptors() {
    PAPI_EVENTS="" PAPI_GROUPS=os run 0 prlimit --nofile=1024 regions d400 [ +a 1 -a ] x200 [ open ]
    holds '[.threads[].regions[]] | length == 400 and (map(select(."perf::PAGE-FAULTS")) | length) > 100'
    has err 'some threads have times only.*ulimit -n'
    equal "$(wc -l <err)" 1
}

messages_do_not_end_the_program() {
    mkfifo pipe
    exec 8<>pipe
    exec 9>pipe 8<&-
    PAPI_VERBOSE=1 PAPI_REPORT=1 PAPI_HL_VERBOSE=1 env --default-signal regions +a -typo -a >&9 2>&9
    equal "$(paths)" "a*1"
    prlimit --fsize=100 env --default-signal regions +a -a 2>&1 | cat >err
    has err 'cannot write the report .*File too large'
}

messages_stay_out_of_the_programs_files() {
    echo '#include <fcntl.h>
        #include <papi.h>
        int main(void) {
            for (int i = 0; i < 3; i++) open("data", O_WRONLY | O_CREAT, 0666);
            PAPI_hl_region_begin("a");
            PAPI_hl_region_end("typo");
            PAPI_perror("typo");
            return PAPI_hl_region_end("a");
        }' >program.c
    # shellcheck disable=SC2086 # several words
    $CC $CFLAGS -I"$STAGE/include" program.c -L"$STAGE/lib" -Wl,-rpath,"$STAGE/lib" -lpapi -o program
    PAPI_REPORT=1 ./program <&- >&- 2>&-
    equal "$(cat data)$(paths)" "a*1"
    has "$REPORT" typo
}

messages_do_not_command_the_terminal() {
    run 0 regions "+$(printf 'a\033[2J\302\233\233\nb é')"
    has err 'region "a\\x1b\[2J\\x9b\\x9b\\x0ab é" was never ended'
}

check a_fatal_signal_writes_the_report SIGTERM 15
check a_fatal_signal_writes_the_report SIGINT 2
check a_fatal_signal_writes_the_report SIGHUP 1
check a_fatal_signal_writes_the_report SIGXCPU 24
check a_fatal_signal_writes_the_report SIGABRT 6 abort
check a_whole_run_says_when_it_ran
check other_threads_open_regions_count "$FAULTS"
check other_threads_open_regions_count "$FAULTS,io:::rchar" multiplexed
check busy_threads_are_copied_whole "$FAULTS"
check busy_threads_are_copied_whole "$FAULTS,io:::rchar"
check a_blocking_plugin_counts_to_its_last_read
check an_unread_region_has_no_mean_from_before_it
check open_regions_have_their_extremes
check a_programs_own_handlers_stay_its_own
check the_writer_does_not_wait_for_malloc on:15:exit 3
check the_writer_does_not_wait_for_malloc sleep:0 143
check a_forked_child_dies_alone
check a_killed_process_leaves_its_checkpoint
check writing_is_in_no_threads_counts
check checkpoints_go_on_in_a_child_and_after_threads
check shutdown_may_meet_a_checkpoint
check zero_switches_checkpoints_and_handlers_off
check our_threads_take_no_signals_and_keep_no_process_alive
check the_static_library_may_be_unloaded
check many_threads_leave_the_program_its_descriptors
check messages_do_not_end_the_program
check messages_stay_out_of_the_programs_files
check messages_do_not_command_the_terminal
