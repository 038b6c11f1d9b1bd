#include "papi_stat/output.h"

#include "measure/run_folder.h"
#include "papi_stat/result_file.h"
#include "papi_stat/separated.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct output_settings chosen;
static struct measured measured;
static struct report report = {.source = "papi_stat"};
static struct moment origin;
static struct result_file file;
static char *folder;     /* NULL unless it saves */
static bool prints;      /* false if only the folder gets results */
static bool has_printed; /* something that stays */
static int print_error;  /* the first */

static struct timeline *timeline; /* NULL unless a report will have intervals */
static struct record only_run;    /* to which those belong */

/* ---- Beginning ---- */

static const char FOLDER_NAME[] = "papi_stat_output";

static bool saves(void) { return chosen.save || report.run.rank >= 0; }

static void retire_earlier_results(void) {
    static const struct plan nothing;
    result_file_retire(&file);
    if (report.plan || !saves()) return;
    report.plan = &nothing;
    report.command = "";
    folder = run_folder_locate(FOLDER_NAME);
    if (folder && access(folder, F_OK) == 0) run_folder_claim(folder, &report);
}

/* A rank's claim writes a file. Anyone else must try that too, to find a full disk. */
static bool claim_folder(void) {
    folder = run_folder_locate(FOLDER_NAME);
    report.cut_short = CUT_SHORT_CHECKPOINT;
    return folder && run_folder_claim(folder, &report) &&
           (report.run.kind == RUN_JOB || run_folder_publish(folder, &report));
}

void output_prepare(const struct output_settings *settings) {
    chosen = *settings;
    report.run = run_identify();
    prints = chosen.file || report.run.ranks <= 1 || chosen.json || chosen.csv || chosen.separator;
    file = result_file_find(chosen.file, &report.run);
    atexit(retire_earlier_results);
}

void output_begin(const struct measured *what) {
    measured = *what;
    report.plan = measured.plan;
    report.command = measured.subject->title;
    origin = moment_now();
    only_run = (struct record){.name = measured.subject->region, .count = 1};
    if (chosen.has_intervals && (saves() || chosen.json) && !(timeline = timeline_new(report.plan)))
        tool_fail("out of memory");
    if (saves() && !claim_folder()) tool_fail("the results could not be saved, so nothing was run");
    result_file_begin(&file);
}

/* ---- Printing ---- */

/* Text is gathered, and leaves in one write: ranks share a stream, and a kill may come. */
struct text {
    FILE *stream;
    char *bytes;
    size_t size;
};

static void begin_text(struct text *text) {
    text->stream = open_memstream(&text->bytes, &text->size);
    if (!text->stream) tool_fail("out of memory");
}

static void print_head(FILE *stream) {
    char date[32];
    if (chosen.csv)
        print_csv_header(stream, measured.subject);
    else if (!chosen.json && file.is_plain)
        fprintf(stream, STARTED_ON "%s%s", ctime_r(&report.run.began.tv_sec, date),
                chosen.separator ? "\n" : "");
}

/* Returns 0 or an errno value. */
static int end_text(struct text *text, struct result_file *to, bool replaces) {
    bool is_put =
        fclose(text->stream) == 0 && result_file_put(to, text->bytes, text->size, replaces);
    int error = is_put ? 0 : errno;
    free(text->bytes);
    return error;
}

static void print_in_rows(FILE *stream, struct summaries summaries, struct remarks remarks) {
    if (chosen.csv) {
        print_csv(stream, summaries, remarks);
    } else if (chosen.separator) {
        if (remarks.cut_short && file.is_plain)
            fprintf(stream, "# cut short: %s\n", remarks.cut_short);
        print_separated(stream, chosen.separator, measured.named, summaries);
    } else {
        print_table(stream, isatty(fileno(file.stream)), measured.subject, summaries, remarks);
    }
}

static void print_interval(const struct sample *sample, double at) {
    struct summaries summaries = summarise(&measured, sample, 1, tick_length_since(origin), at);
    struct text text;
    begin_text(&text);
    if (!has_printed) print_head(text.stream);
    has_printed = true;
    if (chosen.json) {
        struct json json = {.stream = text.stream};
        json_open(&json, NULL, '{');
        json_number(&json, "at", at);
        print_json_rows(&json, summaries);
        json_close(&json, '}');
    } else {
        print_in_rows(text.stream, summaries, (struct remarks){0});
    }
    print_error = end_text(&text, &file, false);
    summaries_free(summaries);
}

bool output_interval(const struct sample *sample, double at) {
    if (timeline) timeline_add(timeline, &only_run, sample->start_ticks, sample->growth);
    if (prints && !print_error) print_interval(sample, at);
    return folder || !print_error;
}

/* ---- Totals ---- */

static struct total {
    struct summaries summaries;
    struct remarks remarks;
    double exit_status; /* NAN until there is one */
    struct thread_records thread;
} total;

static void write_summary(struct json *json) {
    json_open(json, "summary", '{');
    json_number(json, "runs", (double)total.summaries.items->runs);
    json_number(json, "exit_status", total.exit_status);
    print_json_rows(json, total.summaries);
    json_close(json, '}');
}

static void begin_total(const struct sample *samples, size_t count, double exit_status,
                        struct remarks remarks) {
    struct record *records = count > 1 ? tool_allocate(count, sizeof *records) : &only_run;
    only_run.total = samples->growth;
    for (size_t i = 0; count > 1 && i < count; i++)
        records[i] = (struct record){i + 1 < count ? &records[i + 1] : NULL,
                                     .name = measured.subject->region, .count = 1,
                                     .total = samples[i].growth};
    report.tick = tick_length_since(origin);
    total = (struct total){summarise(&measured, samples, count, report.tick, NAN), remarks,
                           exit_status, .thread = {.first = records, .timeline = timeline}};
    report.cut_short = remarks.cut_short;
    report.threads = &total.thread;
    report.write_more = write_summary;
    if ((folder || chosen.json) && !*report.cpu) report_describe_cpu(&report);
}

static void end_total(void) {
    report.threads = NULL;
    if (total.thread.first != &only_run) free(total.thread.first);
    summaries_free(total.summaries);
}

/* Returns 0 or an errno value. */
static int print_total(void) {
    struct text text;
    begin_text(&text);
    if (!has_printed) print_head(text.stream);
    if (chosen.json)
        report_write(&report, text.stream);
    else if (!chosen.separator || !chosen.has_intervals) /* perf's scripts would add it again */
        print_in_rows(text.stream, total.summaries, total.remarks);
    return end_text(&text, &file, !has_printed);
}

/* Rows of CSV or -x could be taken for the total's, and added to them. */
static void print_once_so_far(void) {
    static bool is_done;
    if (is_done) return;
    is_done = true;
    if (chosen.json) {
        print_total();
        return;
    }
    struct text text;
    begin_text(&text);
    print_table(text.stream, isatty(STDERR_FILENO), measured.subject, total.summaries,
                total.remarks);
    end_text(&text, &(struct result_file){.stream = stderr}, false);
}

void output_checkpoint(const struct sample *samples, size_t count, bool is_urgent) {
    bool rewrites = file.is_plain && !chosen.has_intervals; /* which are a record in themselves */
    bool is_kept = folder || file.is_plain;
    if (!folder && !rewrites && (is_kept || !is_urgent)) return;
    begin_total(samples, count, NAN, (struct remarks){.cut_short = CUT_SHORT_CHECKPOINT});
    if (folder) run_folder_publish(folder, &report);
    if (rewrites) print_total();
    if (!is_kept) print_once_so_far();
    end_total();
}

static bool save_total(void) {
    if (!run_folder_publish(folder, &report)) return false;
    if (!prints && report.run.rank == 0)
        tool_warn("each of the %ld ranks writes its result; merge them with: papi_report %s",
                  report.run.ranks, folder);
    return true;
}

/* What could not go to its place is still worth having. */
static void rescue_total(bool is_saved) {
    if (print_error)
        tool_warn("cannot write %s: %s", file.path ? file.path : "the results",
                  strerror(print_error));
    bool is_kept = (folder && is_saved) || (prints && !print_error);
    if (is_kept || print_error == EPIPE) return;
    print_table(stderr, isatty(STDERR_FILENO), measured.subject, total.summaries, total.remarks);
}

bool output_total(const struct sample *samples, size_t count, int exit_status,
                  struct remarks remarks) {
    begin_total(samples, count, exit_status, remarks);
    bool is_saved = !folder || save_total();
    if (prints && !print_error) print_error = print_total();
    if (!result_file_close(&file) && !print_error) print_error = errno;
    rescue_total(is_saved);
    end_total();
    return is_saved && !print_error;
}
