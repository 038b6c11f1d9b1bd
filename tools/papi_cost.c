#include <stdlib.h>
#include <string.h>

#include "common/command/completion.h"
#include "common/command/diagnosis.h"
#include "common/command/events.h"
#include "common/cost/operations.h"

enum { DEVIATIONS = 10, BAR_WIDTH = 50 };

static struct {
    long long iterations, bins;
    bool histogram, percentiles, outliers, json;
    text_list_t events;
} chosen = {.iterations = 1000000, .bins = 100};

static const option_t options[] = {
    {'t', "iterations", "COUNT", "Time COUNT calls of each function; 1000000 by default.",
     .number = &chosen.iterations, .lowest = 1, .highest = MOST_ITERATIONS},
    {'e', "event", "EVENT", "Count EVENT in place of the usual two. May be repeated.",
     .list = &chosen.events, .complete = complete_events},
    {'p', "percentiles", NULL, "Print the 25th, 50th, 75th and 99th percentiles.",
     .flag = &chosen.percentiles},
    {'s', "outliers", NULL,
     "Print how many calls lie more than 1, 2, ... 10 standard deviations above the mean.",
     .flag = &chosen.outliers},
    {'d', "histogram", NULL, "Print a histogram.", .flag = &chosen.histogram},
    {'b', "bins", "COUNT", "Give the histogram up to COUNT bins; 100 by default.",
     .number = &chosen.bins, .lowest = 1, .highest = 10000},
    JSON_OPTION(&chosen.json),
    {0}};

static const tool_t tool = {
    "papi_cost",
    "measure what starting, stopping and reading counters costs",
    "[TESTS_QUIET]",
    "Times start and stop, read, read_ts, accum and reset on a set of two events, and reads of a "
    "derived preset, in cycles of PAPI_get_real_cyc. Each figure includes the loop latency, which "
    "is printed first.\n"
    "The events are PAPI_TOT_CYC and PAPI_TOT_INS or, without hardware counters, two software "
    "events, whose reads need a system call. TESTS_QUIET is accepted and has no effect.",
    .manual = "EXAMPLES\n"
              "  papi_cost -t 10000 -p\n"
              "SEE ALSO\n"
              "papi_multiplex_cost(1), papi_clockres(1)",
    .options = options};

static samples_t samples;
static json_t *results;
static const size_t percents[] = {25, 50, 75, 99};

static void print_outliers(summary_t summary) {
    puts("\n              --------# Standard Deviations Above the Mean--------\n"
         "0-------1-------2-------3-------4-------5-------6-------7-------8-------9-----10");
    for (int deviations = 1; deviations <= DEVIATIONS; deviations++) {
        size_t count = 0;
        for (size_t i = 0; i < samples.count; i++)
            count += (double)samples.values[i] > summary.mean + deviations * summary.deviation;
        printf("  %zu\t", count);
    }
    putchar('\n');
}

static void print_histogram(summary_t summary) {
    long long width = (summary.most - summary.least) / chosen.bins + 1;
    puts("\nCost distribution profile\n");
    size_t next = 0;
    for (long long low = summary.least; low <= summary.most; low += width) {
        size_t count = 0;
        for (; next < samples.count && samples.values[next] < low + width; next++) count++;
        printf("%8lld:", low);
        for (size_t i = 0; i * samples.count < count * BAR_WIDTH; i++) putchar('*');
        if (count) printf(" %zu counts", count);
        putchar('\n');
    }
}

static void print_result(const char *title, summary_t summary) {
    printf("\nTotal cost for %s over %zu iterations\nmin cycles   : %lld\nmax cycles   : %lld\n"
           "mean cycles  : %f\nstd deviation: %f\n",
           title, samples.count, summary.least, summary.most, summary.mean, summary.deviation);
    for (size_t i = 0; chosen.percentiles && i < COUNT_OF(percents); i++)
        printf("%zu%% cycles   : %lld\n", percents[i], percentile(samples, percents[i]));
    if (chosen.outliers) print_outliers(summary);
    if (chosen.histogram) print_histogram(summary);
    fflush(stdout);
}

static void put_result(operation_t operation, int set, summary_t summary) {
    json_t *result = put_object(results, NULL);
    put_text(result, "operation", operation_names[operation]);
    json_t *events = put_array(result, "events");
    int codes[MOST_EVENTS], count = operation == EMPTY_LOOP ? 0 : MOST_EVENTS;
    if (count) tool_check(PAPI_list_events(set, codes, &count), "cannot list the set's events");
    for (int i = 0; i < count; i++) {
        PAPI_event_info_t info;
        tool_check(PAPI_get_event_info(codes[i], &info), "cannot describe an event");
        put_text(events, NULL, info.symbol);
    }
    put_summary(result, summary);
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        char key[PAPI_MIN_STR_LEN];
        snprintf(key, sizeof key, "p%zu", percents[i]);
        put_integer(result, key, percentile(samples, percents[i]));
    }
}

/* `counted` says what is in the set, such as "2 counters". */
static void measure(operation_t operation, int set, const char *counted) {
    time_operation(operation, set, samples);
    sort_samples(samples);
    if (results) {
        put_result(operation, set, summarise(samples));
        return;
    }
    const char *name = operation_names[operation];
    char *title =
        operation == EMPTY_LOOP ? tool_format("%s", name) : tool_format("%s (%s)", name, counted);
    print_result(title, summarise(samples));
    free(title);
}

static void measure_derived(const char *type, const char *other_type, const char *counted) {
    FOR_EACH_EVENT(event, preset_events()) {
        const char *derived = event.info.derived;
        if (!event.info.count || (strcmp(derived, type) != 0 && strcmp(derived, other_type) != 0))
            continue;
        if (PAPI_query_event(event.code) != PAPI_OK) continue;
        int set = new_set();
        tool_check(PAPI_add_event(set, event.code), "cannot add %s", event.info.symbol);
        if (!results) printf("\nEvent: %s\n", event.info.symbol);
        measure(READ, set, counted);
        free_set(set);
        return;
    }
}

static void choose_usual_events(void) {
    bool has_counters =
        PAPI_query_event(PAPI_TOT_CYC) == PAPI_OK && PAPI_query_event(PAPI_TOT_INS) == PAPI_OK;
    text_list_add(&chosen.events, has_counters ? "PAPI_TOT_CYC" : "perf::TASK-CLOCK");
    text_list_add(&chosen.events, has_counters ? "PAPI_TOT_INS" : "perf::PAGE-FAULTS");
    if (has_counters) return;
    print_diagnosis(stderr, CPU_COMPONENT);
    tool_warn("cycles and instructions cannot be counted here, so software events stand in");
}

int main(int argc, char **argv) {
    for (char **operand = tool_begin(&tool, argc, argv); *operand; operand++)
        if (strcmp(*operand, "TESTS_QUIET") != 0) tool_usage("unexpected argument '%s'", *operand);
    if (chosen.events.count > MOST_EVENTS) tool_usage("a set holds %d events at most", MOST_EVENTS);
    tool_start_library();
    bool is_usual = chosen.events.count == 0;
    if (is_usual) choose_usual_events();
    int set = new_set();
    for (size_t i = 0; i < chosen.events.count; i++)
        tool_check(PAPI_add_named_event(set, chosen.events.items[i]), "cannot add %s",
                   chosen.events.items[i]);

    samples.count = (size_t)chosen.iterations;
    samples.values = tool_allocate(samples.count, sizeof *samples.values);
    json_t *document = chosen.json ? new_document() : NULL;
    if (document) {
        put_integer(document, "iterations", chosen.iterations);
        results = put_array(document, "cycles");
    } else {
        printf("Cost of execution for PAPI start/stop, read and accum.\nEvents:");
        for (size_t i = 0; i < chosen.events.count; i++) printf(" %s", chosen.events.items[i]);
        putchar('\n');
    }
    char counted[PAPI_MIN_STR_LEN];
    snprintf(counted, sizeof counted, "%zu counter%s", chosen.events.count,
             chosen.events.count == 1 ? "" : "s");
    for (operation_t operation = 0; operation < OPERATION_COUNT; operation++)
        measure(operation, set, counted);
    free_set(set);
    if (is_usual) {
        measure_derived("DERIVED_POSTFIX", "DERIVED_INFIX", "1 derived_postfix counter");
        measure_derived("DERIVED_ADD", "DERIVED_SUB", "1 derived_[add|sub] counter");
    }
    if (document) print_document(document, stdout);
    return 0;
}
