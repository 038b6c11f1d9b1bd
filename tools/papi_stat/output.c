#include "papi_stat/output.h"

#include "common/command/tool.h"
#include "measure/run_folder.h"
#include "papi_stat/formats.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct output_settings chosen;
static struct report report = {.source = "papi_stat"};
static const char *region_name;
static struct moment origin;
static char *path, *folder;
static FILE *stream; /* NULL if only the folder gets results */

/* out.json becomes out.3.json for rank 3. */
static char *path_for_rank(const char *file, const struct run *run) {
    const char *dot = strrchr(basename(file), '.');
    if (!dot || dot == basename(file)) dot = strchr(file, '\0');
    bool has_peers = run->ranks > 1 || (run->rank >= 0 && run->ranks < 0 && run->kind == RUN_JOB);
    if ((!has_peers && run->rank <= 0) || strncmp(file, "/dev/", strlen("/dev/")) == 0)
        return tool_format("%s", file);
    return tool_format("%.*s.%ld%s", (int)(dot - file), file, run->rank, dot);
}

void output_open(const struct output_settings *settings, const struct plan *plan,
                 const char *subject, const char *region) {
    chosen = *settings;
    report.plan = plan;
    report.command = subject;
    report.run = run_identify();
    region_name = region;
    origin = moment_now();
    if (chosen.save || report.run.rank >= 0) folder = run_folder_locate("papi_stat_output");
    if (!chosen.file) {
        stream = report.run.ranks > 1 && !chosen.json && !chosen.csv ? NULL : stderr;
        setvbuf(stderr, NULL, _IOLBF, 0);
    } else if (strcmp(chosen.file, "-") == 0) {
        stream = stdout;
    } else {
        path = path_for_rank(chosen.file, &report.run);
        stream = fopen(path, "ae");
        if (!stream) tool_fail("cannot write %s: %s", path, strerror(errno));
    }
}

static void begin_printing(void) {
    static bool has_begun;
    if (has_begun) return;
    has_begun = true;
    if (path && strncmp(path, "/dev/", strlen("/dev/")) != 0) (void)!ftruncate(fileno(stream), 0);
    if (chosen.csv) print_csv_header(stream);
}

void output_interval(const struct sample *sample, double at) {
    if (!stream) return;
    struct summary summary = summarise(report.plan, sample, 1, tick_length_since(origin));
    summary.at = at;
    begin_printing();
    if (chosen.json) {
        struct json json = {.stream = stream};
        json_open(&json, NULL, '{');
        json_number(&json, "at", at);
        print_json_rows(&json, &summary);
        json_close(&json, '}');
    } else if (chosen.csv) {
        print_csv(stream, &summary);
    } else {
        print_table(stream, &summary, NULL);
    }
    fflush(stream);
    free(summary.rows);
}

static struct summary total;
static int total_exit_status;

static void write_summary(struct json *json) {
    json_open(json, "summary", '{');
    json_number(json, "runs", (double)total.runs);
    json_number(json, "exit_status", total_exit_status);
    print_json_rows(json, &total);
    json_close(json, '}');
}

static bool print_total(const char *note) {
    begin_printing();
    if (chosen.json) {
        report_write(&report, stream);
    } else if (chosen.csv) {
        print_csv(stream, &total);
    } else {
        print_table(stream, &total, report.command);
        if (note) fprintf(stream, "\n%s\n", note);
    }
    if (fflush(stream) == 0 && !ferror(stream) && (!path || fclose(stream) == 0)) return true;
    tool_warn("cannot write %s: %s", path ? path : "the results", strerror(errno));
    return false;
}

static bool save_total(void) {
    if (!folder || !run_folder_publish(folder, &report)) return false;
    if (!stream && report.run.rank == 0)
        tool_warn("each of the %ld ranks writes its result; merge them with: papi_report %s",
                  report.run.ranks, folder);
    return true;
}

bool output_total(const struct sample *samples, size_t count, int exit_status, const char *note) {
    bool saves = chosen.save || report.run.rank >= 0;
    struct record *records = tool_allocate(count, sizeof *records);
    for (size_t i = 0; i < count; i++)
        records[i] = (struct record){i + 1 < count ? &records[i + 1] : NULL, .name = region_name,
                                     .count = 1, .total = samples[i].growth};
    struct thread_records thread = {.first = records};
    report.threads = &thread;
    report.tick = tick_length_since(origin);
    report.write_more = write_summary;
    if (saves || chosen.json) report_describe_cpu(&report);
    total = summarise(report.plan, samples, count, report.tick);
    total_exit_status = exit_status;

    bool is_saved = !saves || save_total(), is_printed = !stream || print_total(note);
    report.threads = NULL;
    free(records);
    return is_saved && is_printed;
}
