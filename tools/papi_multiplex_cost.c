#include <stdlib.h>

#include "common/command/diagnosis.h"
#include "common/command/events.h"
#include "common/cost/operations.h"

enum { USUAL_MOST = 16 };
enum { KERNEL, SOFTWARE, MODE_COUNT };

static struct {
    long long fewest, most, iterations;
    bool skips[MODE_COUNT], json;
} chosen = {.fewest = 1, .iterations = 100000};

static const option_t options[] = {
    {'m', "min", "COUNT", "Begin with sets of COUNT events; 1 by default.",
     .number = &chosen.fewest, .lowest = 1, .highest = MOST_EVENTS},
    {'x', "max", "COUNT", "End with sets of COUNT events; 16 by default, or as many as there are.",
     .number = &chosen.most, .lowest = 1, .highest = MOST_EVENTS},
    {'t', "iterations", "COUNT", "Time COUNT calls of each function; 100000 by default.",
     .number = &chosen.iterations, .lowest = 1, .highest = MOST_ITERATIONS},
    {'s', "no-software", NULL, "Leave out the sets made with PAPI_MULTIPLEX_FORCE_SW.",
     .flag = &chosen.skips[SOFTWARE]},
    {'k', "no-kernel", NULL, "Leave out the ordinary multiplexed sets.",
     .flag = &chosen.skips[KERNEL]},
    {0, "json", NULL, "Print JSON, and write no files.", .flag = &chosen.json},
    {0}};

static const tool_t tool = {
    "papi_multiplex_cost", "measure what calls on multiplexed sets cost",
    .description = "Times start and stop, read, read_ts, accum and reset on multiplexed sets of "
                   "more and more native events, in cycles of PAPI_get_real_cyc. This can take "
                   "minutes. The results replace papi_startstop.dat, papi_read.dat, "
                   "papi_read_ts.dat, papi_accum.dat and papi_reset.dat in the current folder.\n"
                   "The columns marked sw are for sets made with PAPI_MULTIPLEX_FORCE_SW, which "
                   "the kernel multiplexes too. Columns that were left out hold nan.",
    .manual = "SEE ALSO\n"
              "papi_cost(1)",
    .options = options};

static const char *const file_names[OPERATION_COUNT] = {[START_STOP] = "papi_startstop.dat",
                                                        [READ] = "papi_read.dat",
                                                        [READ_TS] = "papi_read_ts.dat",
                                                        [ACCUM] = "papi_accum.dat",
                                                        [RESET] = "papi_reset.dat"};

static int codes[MOST_EVENTS];
static summary_t results[MOST_EVENTS + 1][OPERATION_COUNT][MODE_COUNT];

static int multiplexed_set(int mode) {
    int set = new_set();
    tool_check(PAPI_assign_eventset_component(set, CPU_COMPONENT), "cannot use the CPU's events");
    PAPI_option_t option = {.multiplex = {.eventset = set,
                                          .flags = mode == SOFTWARE ? PAPI_MULTIPLEX_FORCE_SW
                                                                    : PAPI_MULTIPLEX_DEFAULT}};
    tool_check(PAPI_set_opt(PAPI_MULTIPLEX, &option), "cannot multiplex");
    return set;
}

static long long find_events(long long wanted) {
    long long count = 0;
    int set = multiplexed_set(KERNEL);
    FOR_EACH_EVENT(event, native_events(CPU_COMPONENT)) {
        if (PAPI_add_event(set, event.code) == PAPI_OK) codes[count++] = event.code;
        if (count == wanted) break;
    }
    free_set(set);
    return count;
}

static void measure(int mode, samples_t samples) {
    int set = multiplexed_set(mode);
    for (long long count = 1; count <= chosen.most; count++) {
        tool_check(PAPI_add_event(set, codes[count - 1]), "cannot add event %lld", count);
        if (count < chosen.fewest) continue;
        for (operation_t operation = START_STOP; operation < OPERATION_COUNT; operation++) {
            time_operation(operation, set, samples);
            results[count][operation][mode] = summarise(samples);
        }
    }
    free_set(set);
}

static void write_file(operation_t operation) {
    const char *name = file_names[operation];
    FILE *file = fopen(name, "we");
    if (!file) tool_fail("cannot write %s: %m", name);
    fprintf(file,
            "###Multiplexed %s()\n#number of events\tmin cycles\tmax cycles\tmean cycles\t"
            "std deviation\tsw min cycles\tsw max cycles\tsw avg cycles\tsw std dev\n",
            operation_names[operation]);
    for (long long count = chosen.fewest; count <= chosen.most; count++) {
        fprintf(file, "%20lld", count);
        for (int mode = 0; mode < MODE_COUNT; mode++) {
            summary_t cost = results[count][operation][mode];
            if (chosen.skips[mode])
                fputs("\tnan\tnan\tnan\tnan", file);
            else
                fprintf(file, "\t%10lld\t%10lld\t%10f\t%10f", cost.least, cost.most, cost.mean,
                        cost.deviation);
        }
        fputc('\n', file);
    }
    bool has_failed = ferror(file);
    if (fclose(file) != 0 || has_failed) tool_fail("cannot write %s: %m", name);
    printf("Wrote %s\n", name);
}

static void put_results(json_t *array, operation_t operation) {
    for (long long count = chosen.fewest; count <= chosen.most; count++) {
        for (int mode = 0; mode < MODE_COUNT; mode++) {
            if (chosen.skips[mode]) continue;
            json_t *result = put_object(array, NULL);
            put_text(result, "operation", operation_names[operation]);
            put_integer(result, "event_count", count);
            put_flag(result, "force_sw", mode == SOFTWARE);
            put_summary(result, results[count][operation][mode]);
        }
    }
}

static void choose_event_count(void) {
    if (chosen.most && chosen.most < chosen.fewest) tool_usage("-x must be at least -m");
    long long needed = chosen.most ? chosen.most : chosen.fewest;
    chosen.most = find_events(chosen.most || needed > USUAL_MOST ? needed : USUAL_MOST);
    if (chosen.most >= needed) return;
    print_diagnosis(stderr, CPU_COMPONENT);
    tool_fail("only %lld events can be counted here, not %lld", chosen.most, needed);
}

int main(int argc, char **argv) {
    tool_begin(&tool, argc, argv);
    if (chosen.skips[KERNEL] && chosen.skips[SOFTWARE])
        tool_usage("-k and -s leave nothing to measure");
    tool_start_library();
    tool_check(PAPI_multiplex_init(), "cannot multiplex");
    choose_event_count();

    samples_t samples = {.count = (size_t)chosen.iterations};
    samples.values = tool_allocate(samples.count, sizeof *samples.values);
    for (int mode = 0; mode < MODE_COUNT; mode++)
        if (!chosen.skips[mode]) measure(mode, samples);
    free(samples.values);

    if (!chosen.json) {
        for (operation_t operation = START_STOP; operation < OPERATION_COUNT; operation++)
            write_file(operation);
        return 0;
    }
    json_t *document = new_document();
    put_integer(document, "iterations", chosen.iterations);
    json_t *array = put_array(document, "cycles");
    for (operation_t operation = START_STOP; operation < OPERATION_COUNT; operation++)
        put_results(array, operation);
    print_document(document, stdout);
    return 0;
}
