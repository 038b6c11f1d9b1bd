#!/bin/sh
# Where reports go: earlier runs, ranks, forks and failures.
# shellcheck disable=SC2016 # for the inner shells
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"
export PAPI_EVENTS="$FAULTS"

names_in() { jq -rs '[.[].threads[].regions[].name] | sort | join(" ")' "$@"; }
files_in() { (cd "$1" && echo *); }

earlier_runs_are_kept() {
    for name in a b c d; do regions +$name -$name; done
    equal "$(names_in papi_hl_output/*)" d
    equal "$(names_in papi_hl_output-????????-??????*/rank_000000.json)" "a b c"
    equal "$(find . -type f | wc -l)" 4
}

other_files_do_not_hide_an_earlier_run() {
    regions +old -old
    (cd papi_hl_output && seq 50 | xargs touch)
    regions +new -new
    equal "$(files_in papi_hl_output) $(names_in "$REPORT")" "rank_000000.json new"
}

the_folder_is_chosen_at_the_start() {
    mkdir elsewhere
    PAPI_OUTPUT_DIRECTORY=$(printf 'new/deep folder/\r') PAPI_REPORT=0 run 0 regions +a cd:elsewhere -a
    equal "$(names_in "new/deep folder/$REPORT")" a
    equal "$(sed 1,3d out)" "$(cat "new/deep folder/$REPORT")"
}

forked_children_write_their_own_files() {
    regions +old -old
    run 0 regions fork [ +early -early ] +parent fork [ +child 300 -child ] fork [ 1 ] \
        fork [ -parent =-14 ] -parent =0
    equal "$(files_in papi_hl_output)" "rank_000000.json rank_1000000.json rank_2000000.json"
    equal "$(names_in "$REPORT") $(names_in papi_hl_output/rank_2000000.json)" "parent child"
    faults_are "$(faults_in child papi_hl_output/rank_2000000.json)" 303 3 # it has its code to map
    equal "$(names_in papi_hl_output-*/*)" old
}

# The arguments are the launcher's variable for the rank, and its others, with % for the run.
ranks_share_a_folder() {
    variable=$1
    shift
    for launch in 1 2 3; do
        for rank in 7 6 5 4 3 2 1 0; do
            # shellcheck disable=SC2046 # one word for each variable
            env "$variable=$rank" $(echo "$@" | tr % $launch) regions +$launch -$launch &
            [ $launch != 2 ] || wait # as if each had ended before the next began
        done
        wait
    done
    for folder in papi_hl_output*; do
        equal "$(jq -sc '[([.[].threads[].regions[].name] | unique | length), map(.papillon.rank)]' \
            "$folder"/*)" '[1,[0,1,2,3,4,5,6,7]]'
    done
    equal "$(names_in papi_hl_output/rank_000007.json) $(find . -type f | wc -l)" "3 24"
}

mpich_ranks_do_not_fill_an_earlier_runs_gap() {
    export PMI_SIZE=2 MPI_LOCALNRANKS=2
    regions pmi 'sh:PMI_RANK=0 regions +old -old'
    regions pmi 'sh:for rank in 1 0; do PMI_RANK=$rank regions +new -new; done'
    equal "$(names_in papi_hl_output/*), $(names_in papi_hl_output-*/*)" "new new, old"
}

runs_in() {
    for folder in papi_hl_output*; do
        jq -rs '[.[].threads[].regions[].name] | join("")' "$folder"/*
    done | sort | xargs
}

# Each argument is a rank, which then runs its next program. The last run is the third.
successive_runs_in_one_step_are_separate() {
    export SLURM_STEP_NUM_TASKS=3 SLURM_JOB_ID=9 SLURM_STEP_ID=0
    for rank; do
        echo >>"runs$rank"
        number=$(wc -l <"runs$rank")
        SLURM_PROCID=$rank regions "+$number" "-$number"
    done
    equal "$(runs_in), $(names_in papi_hl_output/*)" "111 222 333, 3 3 3"
    equal "$(jq -s 'map(.papillon.run) | unique | length' papi_hl_output*/*)" 3
}

a_rank_keeps_to_its_run_when_others_go_on() {
    export SLURM_STEP_NUM_TASKS=2 SLURM_JOB_ID=9 SLURM_STEP_ID=0 SLURM_PROCID=1
    regions +1 'sh:export SLURM_PROCID=0; regions +1 -1; regions +2 -2' -1
    run 137 regions +lost raise:9
    regions +3 'sh:regions +3 -3' fork [ +3 -3 ] -3
    equal "$(runs_in)" "11 2 333"
}

ranks_that_race_through_runs_stay_apart() {
    export SLURM_STEP_NUM_TASKS=6 SLURM_JOB_ID=9 SLURM_STEP_ID=0
    for rank in 0 1 2 3 4 5; do
        for number in 1 2 3 4; do SLURM_PROCID=$rank regions +$number -$number; done &
    done
    wait
    equal "$(runs_in)" "111111 222222 333333 444444"
}

each_command_of_a_lone_rank_is_a_run() {
    export SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 SLURM_STEP_ID=1
    regions +c -c && regions +d -d
    equal "$(names_in papi_hl_output/*)" d
}

overlapping_runs_move_nothing() {
    regions +outer write 'sh:regions +inner -inner' -outer
    equal "$(echo papi_hl_output*) $(names_in papi_hl_output/*)" "papi_hl_output inner outer"
}

a_killed_run_does_not_pass_the_last_one_off() {
    regions +old -old
    stamp=$(TZ=UTC-5:30 date -r "$REPORT" +%Y%m%d-%H%M%S)
    TZ=UTC-5:30 run 137 regions +new raise:9
    equal "$(ls papi_hl_output)$(names_in "papi_hl_output-$stamp"/*)" old
    run 137 regions +killed write raise:9
    regions +last -last
    equal "$(names_in papi_hl_output/*)" last
}

a_checkpoint_does_not_stay_behind() {
    regions +long write 'sh:mv papi_hl_output papi_hl_output-20260101-000000' -long
    equal "$(find . -type f)" "./$REPORT"
}

a_privileged_program_follows_no_link() {
    need_root
    case ,$(findmnt -no OPTIONS -T .), in *,nosuid,*) skip "this file system ignores set-user-ID" ;; esac
    grep -q 'NoNewPrivs:.0' /proc/self/status || skip "no process may gain privileges here"
    echo '#include <papi.h>
        int main(void) { return PAPI_hl_region_begin("a") || PAPI_hl_region_end("a"); }' >program.c
    # shellcheck disable=SC2086 # several words
    $CC $CFLAGS -I"$STAGE/include" program.c -L"$STAGE/lib" -Wl,-rpath,"$STAGE/lib" -lpapi -o program
    chmod 4755 program && mkdir -m 777 here there && mkdir -m 755 private && cd here
    as_user test -w "$PWD" || skip "an ordinary user cannot reach this folder"
    export ASAN_OPTIONS=detect_leaks=0
    ln -s ../there papi_hl_output
    as_user ../program 2>../err || true
    has ../err 'cannot put the report in'
    (cd ../private && as_user ../program) || true
    equal "$(find ../there ../private -mindepth 1)" ""
    rm papi_hl_output
    as_user ../program || true
    equal "$(stat -c %u "$REPORT") $(names_in "$REPORT")" "65534 a"
}

an_unwritable_folder_is_reported() {
    touch file papi_hl_output
    PAPI_OUTPUT_DIRECTORY=file/below run 0 regions +a -a =0
    has err 'cannot write in .*file/below.*PAPI_OUTPUT_DIRECTORY'
    has err 'cannot write the report .*Not a directory'
    run 0 regions +a -a
    has err 'cannot put the report in .*; it is in'
    equal "$(names_in papi_hl_output.*.part)" a
}

a_full_disk_is_reported() {
    need_private_mounts
    mkdir small
    PAPI_OUTPUT_DIRECTORY=small run 0 in_private_mounts sh -c 'mount -t tmpfs -o size=64k none small &&
        regions +old -old && regions x2000 [ +r% -r% ] && find small -type f'
    has err 'cannot write the report .*No space left'
    equal "$(tr -d 0-9 <out)" "small/papi_hl_output--/rank_.json"
}

real_ranks_are_summed_by_papis_script() {
    need_command mpirun
    need_command papi_hl_output_writer
    mkdir papi_hl_output && echo '{}' >papi_hl_output/rank_000009.json
    PAPI_GROUPS=os run 0 mpirun --allow-run-as-root --oversubscribe -n 4 sh -c '
        pages=$((3000 * (OMPI_COMM_WORLD_RANK + 1))) &&
        regions +work $pages ?work +inner -inner -work &&
        papi_stat -e perf::PAGE-FAULTS -- regions $pages'
    has err 'papi_report .*/papi_stat_output$'
    for folder in papi_hl_output papi_stat_output; do
        equal "$(jq -sc '[length, (map(.papillon | [.run, .ranks]) | unique | length)]' $folder/*)" "[4,1]"
        papi_hl_output_writer --source $folder --type detail >/dev/null
    done
    papi_hl_output_writer --notation raw >summary
    faults_are "$(jq '.work."perf::PAGE-FAULTS".total' summary)" 30000
    faults_are "$(jq '.work."perf::PAGE-FAULTS".max' summary)" 12000
    papi_hl_output_writer --source papi_stat_output >summary
    holds '.regions | ."Number of ranks" == 4 and ."perf::PAGE-FAULTS".total > 30000' summary
}

check earlier_runs_are_kept
check other_files_do_not_hide_an_earlier_run
check the_folder_is_chosen_at_the_start
check forked_children_write_their_own_files
check ranks_share_a_folder OMPI_COMM_WORLD_RANK OMPI_COMM_WORLD_SIZE=8 PMIX_NAMESPACE=job%
check ranks_share_a_folder SLURM_PROCID SLURM_JOB_ID=5 SLURM_STEP_ID=%
check ranks_share_a_folder PMI_RANK PMI_SIZE=8
check mpich_ranks_do_not_fill_an_earlier_runs_gap
check successive_runs_in_one_step_are_separate 0 1 2 2 1 0 1 0 2
check successive_runs_in_one_step_are_separate 0 0 0 1 1 2 1 2 2
check a_rank_keeps_to_its_run_when_others_go_on
check ranks_that_race_through_runs_stay_apart
check each_command_of_a_lone_rank_is_a_run
check a_killed_run_does_not_pass_the_last_one_off
check a_checkpoint_does_not_stay_behind
check a_privileged_program_follows_no_link
check overlapping_runs_move_nothing
check an_unwritable_folder_is_reported
check a_full_disk_is_reported
check real_ranks_are_summed_by_papis_script
