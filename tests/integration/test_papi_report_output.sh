#!/bin/sh
# How papi_report shows a run: tables, CSV, traces and the page.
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

           total ----------------------  over threads ---------------------------------
Time [s]   Inclusive  Exclusive   Share  N  Min   Mean  Max  Imbalance           Max at
  main            15          9  100.0%       1      3    5      66.7%  rank 1 thread 0
    work           5          5   33.3%  2    2  2.500    3      20.0%  rank 1 thread 0
    write          1          1    6.7%  1    1      1    1             rank 2 thread 0
Total times add up all threads. The elapsed time is under Max.

           total --------------  over threads ---------------------
IPC        Inclusive  Exclusive  N     Min     Max           Max at
  main             2      2.226     0.6667       4  rank 0 thread 1
    work          ~5         ~5  2       3       7  rank 1 thread 0
    write     0.1000     0.1000  1  0.1000  0.1000  rank 2 thread 0

~ An estimate: the event took turns with others on a counter.
END
    run 0 papi_report -d 1 "$STORED/format1"
    has out '^  PAPI_TOT_INS +9000 +6900 +1800 +4000 +122.2% +rank 1 thread 0$'
    lacks out '^ +work +[0-9]'
}

it_begins_with_what_stands_out() {
    run 0 papi_report "$STORED/format1"
    sed -n 3,7p out >findings
    has findings '^  main: 9 s, 60%$'
    has findings '^    Imbalance: rank 1 thread 0 took 3 s, 20% above the mean of 2 threads'
    has out '^Inclusive is above Max because'
}

lines_fit_100_columns() {
    copy_stored format1
    for file in run/*; do
        edit "$file" '.papillon |= (.command *= 40 | .host *= 70) | .threads[].regions[] |=
            (.name *= 30 | .PAPI_TOT_INS = "1234567890123456")'
    done
    for options in '' '--by thread' '--by node' --flat '--diff run'; do
        # shellcheck disable=SC2086 # several words
        run 0 papi_report $options run
        has out PAPI_TOT_INS
        lacks out '^.{101}'
    done
}

rows_by_thread_name_it() {
    run 0 papi_report --by thread -e PAPI_TOT_INS "$STORED/format1"
    has out '^    rank 0 thread 1 +2000 +2000 +\+11.1%$'
    run 0 papi_report --by rank --csv -e PAPI_TOT_INS "$STORED/format1"
    has out '^id,.*,side,scope,node,rank,pid,thread,value,peak,share$'
    has out '^0,,main,main,event,PAPI_TOT_INS,,inclusive,thread,a,1,,,5000,,1$'
}

a_run_that_was_cut_short_says_so() {
    run 143 env --default-signal regions +a raise:15
    run 0 papi_report
    has out '^Began [0-9]{4}-.* and ran for'
    has out '^Cut short: SIGTERM ended the process'
    has out '^a \(open\)'
}

a_trace_has_each_visit() {
    use_scripted scripted:::GOOD
    PAPI_HL_TIMELINE=1 regions '+"a"' +b GOOD:1 -b +b GOOD:2 -b '-"a"' t1 [ +c GOOD:8 -c ]
    run 0 papi_report --trace
    gives '[.traceEvents[] | select(.ph == "X") | [.name, .tid, .args."scripted:::GOOD"]]' \
        '[["\"a\"",1,3],["b",1,1],["b",1,2],["c",2,8]]'
    holds '[.traceEvents[] | select(.ph == "X")] | .[0].ts <= .[1].ts and .[1].ts + .[1].dur <= .[2].ts + 1e-6 and
        .[2].ts + .[2].dur <= .[0].ts + .[0].dur + 1e-6' out
    run 0 papi_report --html
    has out '<path class="mean"'
    run 1 papi_report --trace "$STORED/format1"
    has err PAPI_HL_TIMELINE=1
}

csv_has_a_line_for_each_number() {
    run 0 papi_report --csv -e PAPI_TOT_INS -o result.csv "$STORED/format1"
    equal "$(cat out)$(awk -F, '{ print NF }' result.csv | uniq -c | tr -s ' ')" " 7 35"
    has result.csv '^id,parent,path,region,kind,name,unit,side,total,partial,share,threads,thread_min,'
    has result.csv '^1,0,main/work,work,event,PAPI_TOT_INS,,inclusive,2000,0,1,2,600,1000,1400,40,2,600,1000,1400,40,0,,,,,0,,,,,,,0,rank 1 thread 0$'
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
    has out '<td>rank 123[^<]*</td>.*class="pale" d="[^"]*v-100h'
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
    has out ' 9,000 '
}

check tables_show_the_tree
check it_begins_with_what_stands_out
check lines_fit_100_columns
check rows_by_thread_name_it
check a_run_that_was_cut_short_says_so
check a_trace_has_each_visit
check csv_has_a_line_for_each_number
check names_stay_text
check the_page_has_its_charts
check one_slow_rank_of_many_shows
check mistakes_are_explained
check a_terminal_shows_progress
