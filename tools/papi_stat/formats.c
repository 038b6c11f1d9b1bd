#include "papi_stat/formats.h"

#include "common/command/csv.h"
#include "common/utf8.h"
#include "papi_stat/topdown.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const char *const kind_names[] = {"event", "metric", "time"};

char *plain_text(const char *text) {
    char *plain = tool_allocate(strlen(text) + 1, 1);
    for (char *end = plain; *text;) {
        unsigned character;
        size_t length = utf8_decode(text, &character);
        if (length == 0 || utf8_is_control(character))
            *end++ = length ? ' ' : '?';
        else
            end = mempcpy(end, text, length);
        text += length ? length : 1;
    }
    return plain;
}

/* ---- The table ---- */

enum { VALUE_WIDTH = 20, VALUE_SIZE = 2 * NUMBER_SIZE };

static void print_plainly(FILE *stream, const char *text) {
    char *plain = plain_text(text);
    fputs(plain, stream);
    free(plain);
}

static void show_value(const struct row *row, size_t runs, char text[NUMBER_SIZE]) {
    double size = fabs(row->value);
    int decimals = row->kind == ROW_TIME ? 6 : row->is_whole ? size < 1000 : size < 1000 ? 3 : 1;
    if (isnan(row->value))
        snprintf(text, NUMBER_SIZE, row->kind == ROW_METRIC ? "no value" : "not counted");
    else if (row->is_whole && runs == 1)
        snprintf(text, NUMBER_SIZE, "%s", row->text);
    else if (size >= 1e18 || (size > 0 && size < 0.01 && row->kind != ROW_TIME))
        snprintf(text, NUMBER_SIZE, "%.3g", row->value);
    else
        snprintf(text, NUMBER_SIZE, "%.*f", decimals, row->value);
}

static void group_digits(const char *number, char *grouped) {
    if (*number == '-') *grouped++ = *number++;
    for (size_t left = strspn(number, "0123456789"); left > 0; left--) {
        *grouped++ = *number++;
        if (left > 1 && left % 3 == 1) *grouped++ = ',';
    }
    memcpy(grouped, number, strlen(number) + 1);
}

static int label_width(const struct row *row) {
    return (int)(strlen(row->name) + (*row->unit ? strlen(row->unit) + sizeof " []" - 1 : 0));
}

struct layout {
    FILE *stream;
    int label_width;
    bool groups_digits, has_cpus;
};

static void print_row(const struct layout *layout, const struct summary *summary,
                      const struct row *row) {
    FILE *stream = layout->stream;
    char number[NUMBER_SIZE], grouped[VALUE_SIZE];
    show_value(row, summary->runs, number);
    group_digits(number, grouped);
    if (!isnan(summary->at)) fprintf(stream, "%10.3f s", summary->at);
    const char *gap = isnan(summary->at) ? "" : "  ";
    if (summary->cpu != NO_CPU)
        fprintf(stream, "%sCPU%-4d", gap, summary->cpu);
    else if (layout->has_cpus)
        fprintf(stream, "%s%-7s", gap, row->kind == ROW_TIME ? "" : "all");
    fprintf(stream, "%*s  ", VALUE_WIDTH, layout->groups_digits ? grouped : number);
    print_plainly(stream, row->name);
    if (*row->unit) {
        fputs(" [", stream);
        print_plainly(stream, row->unit);
        fputs("]", stream);
    }
    bool varies = !isnan(row->deviation) && row->value != 0;
    bool is_estimate = row->share < 1 && !isnan(row->value);
    bool is_starved = row->is_starved && isnan(row->value), is_level = !isnan(row->peak);
    if (varies || is_estimate || is_starved || is_level || row->is_node_wide)
        fprintf(stream, "%*s", layout->label_width - label_width(row), "");
    if (varies) fprintf(stream, "  +- %5.2f%%", 100 * row->deviation / fabs(row->value));
    if (is_estimate)
        fprintf(stream, "  (counted %.1f%% of the time)", floor(1000 * row->share) / 10);
    if (is_starved) fputs("  (others held the counters)", stream);
    if (is_level) {
        show_value(&(struct row){.value = row->peak}, summary->runs, number);
        group_digits(number, grouped);
        fprintf(stream, "  (mean; peak %s)", layout->groups_digits ? grouped : number);
    }
    if (row->is_node_wide) fputs("  (whole node)", stream);
    putc('\n', stream);
}

static void print_title(FILE *stream, const char *title, size_t runs, const char *cut_short) {
    fputs("\n", stream);
    print_plainly(stream, title);
    if (runs > 1) fprintf(stream, " (mean of %zu runs)", runs);
    if (cut_short && strcmp(cut_short, CUT_SHORT_CHECKPOINT) == 0)
        fputs(" (so far: it had not ended when this was written)", stream);
    else if (cut_short)
        fprintf(stream, " (cut short by %s)", cut_short);
    fputs("\n", stream);
}

/* A row of each CPU, and then of the whole. */
static void print_rows(const struct layout *layout, struct summaries summaries, size_t index) {
    const struct row *whole = &summaries.items->rows[index];
    for (size_t i = 1; i < summaries.count && whole->kind != ROW_TIME && !whole->is_node_wide; i++)
        print_row(layout, &summaries.items[i], &summaries.items[i].rows[index]);
    print_row(layout, summaries.items, whole);
}

void print_table(FILE *stream, bool is_for_terminal, const struct subject *subject,
                 struct summaries summaries, struct remarks remarks) {
    const struct summary *whole = summaries.items;
    bool is_total = isnan(whole->at);
    if (is_total) print_title(stream, subject->title, whole->runs, remarks.cut_short);
    struct layout layout = {stream, .groups_digits = is_for_terminal,
                            .has_cpus = subject->is_per_cpu};
    for (size_t i = 0; i < whole->count; i++)
        layout.label_width = MAX(layout.label_width, label_width(&whole->rows[i]));
    for (enum row_kind kind = 0; kind < (is_total ? ROW_KINDS : ROW_TIME); kind++) {
        bool needs_gap = is_total;
        for (size_t i = 0; i < whole->count; i++) {
            if (whole->rows[i].kind != kind || topdown_replaces(whole, &whole->rows[i])) continue;
            if (needs_gap) fputs("\n", stream);
            needs_gap = false;
            print_rows(&layout, summaries, i);
        }
    }
    if (is_total) print_topdown(stream, summaries);
    if (remarks.note) fprintf(stream, "\n%s\n", remarks.note);
}

/* ---- CSV ---- */

static const char *number_field(double number, char text[NUMBER_SIZE]) {
    return isnan(number) ? "" : number_text(number, text);
}

void print_csv_header(FILE *stream, const struct subject *subject) {
    fprintf(stream, CSV_HEADER "%s\n", subject->is_per_cpu ? ",cpu" : "");
}

static void print_text_field(FILE *stream, const char *text) {
    char *plain = plain_text(text);
    print_csv_text(stream, plain);
    free(plain);
}

static void print_csv_row(FILE *stream, const struct summary *summary, const char *kind,
                          const struct row *row, bool has_cpus) {
    char one[NUMBER_SIZE], other[NUMBER_SIZE];
    fprintf(stream, "%s,%s", number_field(summary->at, one), kind);
    print_text_field(stream, row->name);
    fprintf(stream, ",%s", row->text);
    print_text_field(stream, row->unit);
    fprintf(stream, ",%s,%s", number_field(row->deviation, one), number_field(row->share, other));
    if (has_cpus) putc(',', stream);
    if (summary->cpu != NO_CPU) fprintf(stream, "%d", summary->cpu);
    putc('\n', stream);
}

void print_csv(FILE *stream, struct summaries summaries, struct remarks remarks) {
    bool has_cpus = summaries.count > 1;
    if (remarks.cut_short) {
        struct row row = {.name = remarks.cut_short, .unit = "", .deviation = NAN, .share = NAN};
        print_csv_row(stream, summaries.items, "cut_short", &row, has_cpus);
    }
    for (size_t i = 0; i < summaries.count; i++) {
        const struct summary *summary = &summaries.items[i];
        for (const struct row *row = summary->rows; row < summary->rows + summary->count; row++) {
            if (!summary_shows(summary, row)) continue;
            print_csv_row(stream, summary, kind_names[row->kind], row, has_cpus);
            if (isnan(row->peak)) continue;
            struct row peak = *row;
            peak.deviation = NAN;
            number_text(row->peak, peak.text);
            print_csv_row(stream, summary, "peak", &peak, has_cpus);
        }
    }
}

/* ---- JSON ---- */

static void print_json_summary(struct json *json, const struct summary *summary) {
    static const char *const keys[] = {"events", "metrics", "times"};
    print_json_topdown(json, summary);
    for (enum row_kind kind = 0; kind < ROW_KINDS; kind++) {
        json_open(json, keys[kind], '{');
        for (const struct row *row = summary->rows; row < summary->rows + summary->count; row++) {
            if (row->kind != kind || !summary_shows(summary, row)) continue;
            json_open(json, row->name, '{');
            json_literal(json, "value", *row->text ? row->text : "null");
            json_text(json, "unit", row->unit);
            json_number(json, "stddev", row->deviation);
            json_number(json, "share", row->share);
            if (!isnan(row->peak)) json_number(json, "peak", row->peak);
            if (row->is_starved && isnan(row->value)) json_literal(json, "starved", "true");
            json_close(json, '}');
        }
        json_close(json, '}');
    }
}

void print_json_rows(struct json *json, struct summaries summaries) {
    print_json_summary(json, summaries.items);
    if (summaries.count == 1) return;
    json_open(json, "cpus", '{');
    for (size_t i = 1; i < summaries.count; i++) {
        char key[NUMBER_SIZE];
        json_open(json, number_text(summaries.items[i].cpu, key), '{');
        print_json_summary(json, &summaries.items[i]);
        json_close(json, '}');
    }
    json_close(json, '}');
}
