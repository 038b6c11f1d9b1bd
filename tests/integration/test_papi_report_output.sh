#!/bin/sh
# How papi_report shows a run: tables, CSV, the page and comparisons.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"
# shellcheck source=../support/merged.sh
. "$SOURCE/tests/support/merged.sh"

# on_page XPATH: of the file `out`.
on_page() { xmllint --html --xpath "$1" out 2>/dev/null; }

tables_show_the_tree() {
    run 0 papi_report -e time,ipc "$STORED/format1"
    diff - out <<'END'
solver: 3 ranks, 5 threads, 2 nodes

           total ----------------------  over ranks --------------------------  over threads ----------------
Time [s]   Inclusive  Exclusive   Share  N  Min   Mean  Max  Imbalance  Max at  N  Min   Mean  Max  Imbalance
  main            15          9  100.0%       3      4    5      25.0%  rank 1       1      3    5      66.7%
    work           5          5   33.3%  2    2  2.500    3      20.0%  rank 1  2    2  2.500    3      20.0%
    write          1          1    6.7%  1    1      1    1       0.0%          1    1      1    1       0.0%

           total --------------  over ranks --------------  over threads ----
IPC        Inclusive  Exclusive  N     Min     Max  Max at  N     Min     Max
  main             2      2.226     0.6667   3.333  rank 1     0.6667       4
    work          ~5         ~5  2       3       7  rank 1  2       3       7
    write     0.1000     0.1000  1  0.1000  0.1000          1  0.1000  0.1000

~ An estimate: the event took turns with others on a counter.
END
    run 0 papi_report -d 1 "$STORED/format1"
    has out '^  PAPI_TOT_INS +9000 +6900 +1000 +3000 +5000 +66.7% +rank 1 '
    lacks out work
}

csv_has_a_line_for_each_number() {
    run 0 papi_report --csv -e PAPI_TOT_INS -o result.csv "$STORED/format1"
    equal "$(cat out)$(awk -F, '{ print NF }' result.csv | uniq -c | tr -s ' ')" " 7 26"
    has result.csv '^id,parent,path,region,kind,name,unit,side,total,partial,share,threads,thread_min,'
    has result.csv '^1,0,main/work,work,event,PAPI_TOT_INS,,inclusive,2000,0,1,2,600,1000,1400,40,2,600,1000,1400,40,0,,,,$'
}

names_stay_text() {
    need_command xmllint
    copy_stored format1
    markup='<b id="x" title='\''y'\''>&amp;</style></title><script>é'
    for file in run/*; do
        jq --arg markup "$markup" '.papillon |= (.command = $markup | .host += $markup |
                .problems = [{message: $markup}] | .metrics[0] |= (.name = $markup | .unit = $markup)) |
            .cpu_info = $markup | .threads[].regions[].name |=
                {main: $markup, work: " =1+2,\"a\"", write: "\u001b[2J\u009b\u202e\nz"}[.]' \
            "$file" >edited && mv edited "$file"
    done
    : >"run/rank_9<b id=x>$(printf '\033\377').json"

    run 1 papi_report run
    has out '\\x1b\[2J\\xc2\\x9b\\xe2\\x80\\xae\\x0az'
    equal "$(cat out err | tr -cd '\033\377')" ""
    run 1 papi_report --json run
    equal "$(jq -r '.regions[0].name' out)" "$markup"
    run 1 papi_report --csv run
    has out ",\"' =1\+2,\"\"a\"\"\",time,"
    edit run/rank_000002.json '.threads[].regions."1".name = "1-2"'
    run 1 papi_report --csv run
    has out ",'1-2,time,"
    run 1 papi_report --html run
    equal "$(on_page 'count(//script | //*[@id="x"])')" 0
    for place in //h1 //title '//div[@class="icicle"]//bdi' '//label[3]' '//details[2]//li/text()'; do
        equal "$(on_page "string($place)")" "$markup"
    done
}

the_page_has_its_charts() {
    need_command xmllint
    copy_stored format1
    for file in run/*; do
        edit "$file" '.papillon.metrics = ({Retiring: 40, "Bad speculation": 10, "Front-end bound": 20,
            "Back-end bound": 25} | to_entries | map({name: .key, formula: "\(.value)", variables: {}}))'
    done
    run 0 papi_report --html run
    lacks out '(src|href)=|url\(|@import'
    has out 'margin-left:33.333%;width:6.667%" title="main/write: 1 s, 6.7%"'
    equal "$(on_page 'count(//div[@class="topdown"]//b[@style="width:25.00%"][@class="t3"])')" 3
    equal "$(on_page 'string(//div[@class="stacks"]/div[2]/i[2]/@title)')" "work: 3 s in rank 1"
    equal "$(on_page 'count(//div[@class="panel"][1]//svg)')" 3
}

one_slow_rank_of_many_shows() {
    need_command xmllint
    mkdir run
    awk -v seed=1 -v ranks=300 -f "$SOURCE/tests/support/random_run.awk"
    edit run/rank_000123.json '.threads = {"0": {regions: {"0":
        {name: "a", parent_region_id: "-1", real_time_nsec: "9000000000000"}}}}'
    run 0 papi_report --html -e time -d 1 run
    equal "$(on_page 'count(//div[@class="stacks"]/div)')" 64
    has out '<td>rank 123</td>.*class="pale" d="[^"]*v-100h'
}

runs_are_compared() {
    copy_stored format1
    edit run/rank_000001.json '.threads[].regions."0" |=
        (.PAPI_TOT_INS = "8500" | .real_time_nsec = "4500000000")'
    edit run/rank_000002.json '.threads[].regions."1".name = "save"'
    run 0 papi_report --diff "$STORED/format1" run
    has out '^  main +9000 +13500 +\+50.0% +6900 +11400 +\+65.2%$'
    has out '^  main +5 +4.500 +-10.0% '
    has out '^    write +100 +gone +100$'
    has out '^    save +100 +new +100$'
    run 0 papi_report --diff --json "$STORED/format1" run
    gives 'at("main").metrics.IPC.inclusive' '{"before":2,"after":3,"change":1,"percent":50}'
    run 0 papi_report --diff --csv "$STORED/format1" "$STORED/papi7"
    has out '^[0-9],,main,main,metric,IPC,,inclusive,2,,,$'
    has out '^0,,outer,outer,time,Time,s,inclusive,,2,,$'
}

# FOLDER FORMULA: a run that counts MINE, which is made of page faults by that formula.
run_defined_as() {
    printf 'EVENT,PART,NOT_DERIVED,%s\nEVENT,MINE,DERIVED_INFIX,%s,PART\n' "$FAULTS" "$2" >mine.csv
    PAPI_USER_EVENTS_FILE=mine.csv PAPI_EVENTS=MINE,$FAULTS PAPI_OUTPUT_DIRECTORY=$1 \
        regions +work 10 -work
}

changed_definitions_are_noted() {
    need_counting
    run_defined_as old '2*N0'
    run_defined_as same '2 * N0'
    run_defined_as new '3*N0'
    holds '.event_definitions | map(.definition) == ["2|N0|*|(perf::PAGE-FAULTS)", null]' old/"$REPORT"
    run 0 papi_report --diff old/papi_hl_output same/papi_hl_output
    lacks err definition
    run 0 papi_report --diff old/papi_hl_output new/papi_hl_output
    has err 'definitions of MINE differ: 2.* before, 3.* after'
    edit same/"$REPORT" 'del(.event_definitions.MINE.definition)'
    run 0 papi_report --diff same/papi_hl_output new/papi_hl_output
    has err 'the run before does not record its definition of MINE'
    jq '.papillon.rank = 1' new/"$REPORT" >old/papi_hl_output/rank_000001.json
    run 0 papi_report old/papi_hl_output
    has err 'MINE is defined as .* in some files and as .* in others'
}

mistakes_are_explained() {
    mkdir empty
    copy_stored papi7
    while IFS=: read -r message arguments; do
        # shellcheck disable=SC2086 # one word for each argument
        run 1 papi_report $arguments
        has err "$message"
    done <<'END'
holds no rank_:empty
cannot open nowhere:nowhere
needs two runs:--diff run
only one of:--json --csv run
no event or metric is called typo:-e time,typo -o kept run
no report of rank 7:--rank 7 run
not overwritten:-o run/rank_000001.json run
cannot write nowhere/page:--html -o nowhere/page run
No space left:-o /dev/full run
END
    diff -r run "$STORED/papi7"
    equal "$(echo kep*)" 'kep*'
}

a_terminal_shows_progress() {
    need_command script
    need_command strace
    strace -o /dev/null true || skip "strace cannot trace here"
    ASAN_OPTIONS=detect_leaks=0 script -qec "strace -f -o /dev/null -P '$STORED/format1/rank_000000.json' \
        -e inject=openat:delay_enter=300ms papi_report '$STORED/format1'" /dev/null >out
    has out 'Read 1 of 4 files'
    has out '400,000,000,000'
}

check tables_show_the_tree
check csv_has_a_line_for_each_number
check names_stay_text
check the_page_has_its_charts
check one_slow_rank_of_many_shows
check runs_are_compared
check changed_definitions_are_noted
check mistakes_are_explained
check a_terminal_shows_progress
