#include "papi_stat/formats.h"

#include "common/command/csv.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static const char *const kind_names[] = {"event", "metric", "time"};

/* ---- The table ---- */

enum { VALUE_WIDTH = 20, VALUE_SIZE = 2 * NUMBER_SIZE };

static void print_plainly(FILE *stream, const char *text) {
    for (; *text; text++) putc((unsigned char)*text < ' ' || *text == 0x7f ? ' ' : *text, stream);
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

static void print_row(FILE *stream, const struct summary *summary, const struct row *row,
                      int width) {
    char number[NUMBER_SIZE], grouped[VALUE_SIZE];
    show_value(row, summary->runs, number);
    group_digits(number, grouped);
    if (!isnan(summary->at)) fprintf(stream, "%10.3f s", summary->at);
    fprintf(stream, "%*s  ", VALUE_WIDTH, isatty(fileno(stream)) ? grouped : number);
    print_plainly(stream, row->name);
    if (*row->unit) {
        fputs(" [", stream);
        print_plainly(stream, row->unit);
        fputs("]", stream);
    }
    bool varies = !isnan(row->deviation) && row->value != 0;
    bool is_estimate = row->share < 1 && !isnan(row->value);
    if (varies || is_estimate || row->is_node_wide)
        fprintf(stream, "%*s", width - label_width(row), "");
    if (varies) fprintf(stream, "  +- %5.2f%%", 100 * row->deviation / fabs(row->value));
    if (is_estimate)
        fprintf(stream, "  (counted %.1f%% of the time)", floor(1000 * row->share) / 10);
    if (row->is_node_wide) fputs("  (whole node)", stream);
    putc('\n', stream);
}

void print_table(FILE *stream, const struct summary *summary, const char *subject) {
    bool is_total = isnan(summary->at);
    if (is_total) {
        fputs("\n", stream);
        print_plainly(stream, subject);
        if (summary->runs > 1) fprintf(stream, " (mean of %zu runs)", summary->runs);
        fputs("\n", stream);
    }
    int width = 0;
    for (size_t i = 0; i < summary->count; i++)
        if (label_width(&summary->rows[i]) > width) width = label_width(&summary->rows[i]);
    for (enum row_kind kind = 0; kind < (is_total ? ROW_KINDS : ROW_TIME); kind++) {
        bool needs_gap = is_total;
        for (size_t i = 0; i < summary->count; i++) {
            if (summary->rows[i].kind != kind) continue;
            if (needs_gap) fputs("\n", stream);
            needs_gap = false;
            print_row(stream, summary, &summary->rows[i], width);
        }
    }
}

/* ---- CSV ---- */

static const char *number_field(double number, char text[NUMBER_SIZE]) {
    return isnan(number) ? "" : number_text(number, text);
}

void print_csv_header(FILE *stream) { fputs("at,kind,name,value,unit,stddev,share\n", stream); }

void print_csv(FILE *stream, const struct summary *summary) {
    for (const struct row *row = summary->rows; row < summary->rows + summary->count; row++) {
        char one[NUMBER_SIZE], other[NUMBER_SIZE];
        fprintf(stream, "%s,%s", number_field(summary->at, one), kind_names[row->kind]);
        print_csv_text(stream, row->name);
        fprintf(stream, ",%s", row->text);
        print_csv_text(stream, row->unit);
        fprintf(stream, ",%s,%s\n", number_field(row->deviation, one),
                number_field(row->share, other));
    }
}

/* ---- JSON ---- */

void print_json_rows(struct json *json, const struct summary *summary) {
    static const char *const keys[] = {"events", "metrics", "times"};
    for (enum row_kind kind = 0; kind < ROW_KINDS; kind++) {
        json_open(json, keys[kind], '{');
        for (const struct row *row = summary->rows; row < summary->rows + summary->count; row++) {
            if (row->kind != kind) continue;
            json_open(json, row->name, '{');
            json_literal(json, "value", *row->text ? row->text : "null");
            json_text(json, "unit", row->unit);
            json_number(json, "stddev", row->deviation);
            json_number(json, "share", row->share);
            json_close(json, '}');
        }
        json_close(json, '}');
    }
}
