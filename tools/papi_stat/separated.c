#include "papi_stat/separated.h"

#include "common/ascii.h"
#include "papi_stat/formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct printer {
    FILE *stream;
    const char *separator;
    struct summaries summaries;
};

/* perf quotes nothing, so that the comma in cpu/event=1,umask=2/ shifts its fields. */
static void print_text(const struct printer *printer, const char *text) {
    char *plain = plain_text(text);
    bool is_quoted = strstr(plain, printer->separator) || strchr(plain, '"');
    fprintf(printer->stream, "%s%s%s", printer->separator, is_quoted ? "\"" : "",
            *plain && strchr("=+-@", *plain) ? "'" : "");
    for (const char *at = plain; *at; at++)
        fprintf(printer->stream, *at == '"' ? "%c\"" : "%c", *at);
    if (is_quoted) putc('"', printer->stream);
    free(plain);
}

static void print_place(const struct printer *printer, const struct summary *summary) {
    if (!isnan(summary->at)) fprintf(printer->stream, "%16.9f%s", summary->at, printer->separator);
    if (summary->cpu != NO_CPU) fprintf(printer->stream, "CPU%d", summary->cpu);
    if (printer->summaries.count > 1) fputs(printer->separator, printer->stream);
}

static bool is_in_milliseconds(const char *label) {
    size_t length = strcspn(label, ":");
    return ascii_span_is(label, length, "task-clock") || ascii_span_is(label, length, "cpu-clock");
}

/* `row` is NULL for an event that cannot be counted. */
static void print_event(const struct printer *printer, const struct summary *summary,
                        const struct row *row, const char *label) {
    FILE *stream = printer->stream;
    const char *separator = printer->separator, *unit = row ? row->unit : "";
    bool has_value = row && !isnan(row->value);
    double divisor = 1;
    if (is_in_milliseconds(label) && strcmp(unit, "ns") == 0) unit = "msec", divisor = 1e6;
    print_place(printer, summary);
    if (!has_value)
        fputs(row ? "<not counted>" : "<not supported>", stream);
    else if (row->is_whole && divisor == 1 && summary->runs == 1)
        fputs(row->text, stream);
    else
        fprintf(stream, "%.*f", row->is_whole && divisor == 1 ? 0 : 2, row->value / divisor);
    print_text(printer, unit);
    print_text(printer, label);
    if (summary->runs > 1) { /* perf's figure is the standard error of the mean */
        double error = has_value ? row->deviation / sqrt((double)summary->runs) / row->value : 0;
        fprintf(stream, "%s%.2f%%", separator, isfinite(error) ? 100 * fabs(error) : 0);
    }
    fprintf(stream, "%s%.0f%s%.2f%s", separator, has_value ? row->share * row->nanoseconds : 0,
            separator, row ? 100 * row->share : 100, separator);
    bool has_peak = has_value && !isnan(row->peak);
    if (has_peak) fprintf(stream, "%.2f", row->peak);
    fprintf(stream, "%s%s\n", separator, has_peak ? "peak" : "");
}

static void print_metric(const struct printer *printer, const struct summary *summary,
                         const struct row *row) {
    print_place(printer, summary);
    for (int empty = summary->runs > 1 ? 6 : 5; empty > 0; empty--)
        fputs(printer->separator, printer->stream);
    fputs(row->text, printer->stream);
    char *title = tool_format(*row->unit ? "%s [%s]" : "%s%s", row->name, row->unit);
    print_text(printer, title);
    putc('\n', printer->stream);
    free(title);
}

/* With --per-cpu, a line for each CPU stands in place of the whole. `index` may be -1. */
static void print_lines(const struct printer *printer, long index, const char *label) {
    const struct summary *all = printer->summaries.items;
    bool is_whole = printer->summaries.count == 1 || (index >= 0 && all->rows[index].is_node_wide);
    for (size_t i = !is_whole; i < (is_whole ? 1 : printer->summaries.count); i++) {
        const struct row *row = index < 0 ? NULL : &all[i].rows[index];
        if (row && row->kind == ROW_METRIC)
            print_metric(printer, &all[i], row);
        else
            print_event(printer, &all[i], row, label);
    }
}

static long row_of(const struct summary *summary, const struct named_event *event) {
    for (size_t i = 0; event->time != NO_TIME && i < summary->count; i++)
        if (summary->rows[i].kind == ROW_EVENT && strcmp(summary->rows[i].name, event->label) == 0)
            return (long)i;
    return event->position;
}

void print_separated(FILE *stream, const char *separator, const struct named_events *named,
                     struct summaries summaries) {
    const struct printer printer = {stream, separator, summaries};
    const struct summary *whole = summaries.items;
    bool *is_printed = tool_allocate(whole->count, sizeof *is_printed);
    for (size_t i = 0; i < named->count; i++) {
        long index = row_of(whole, &named->items[i]);
        print_lines(&printer, index, named->items[i].label);
        if (index >= 0) is_printed[index] = true;
    }
    for (size_t i = 0; i < whole->count; i++)
        if (!is_printed[i] && whole->rows[i].kind != ROW_TIME)
            print_lines(&printer, (long)i, whole->rows[i].name);
    free(is_printed);
}
