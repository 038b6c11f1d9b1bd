#include "papi_report/origins.h"

#include "papi_report/definitions.h"
#include "papi_report/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* As with OpenMP inside a region that one thread began. Its two rows each have some of the threads,
 * and a reader could take either for the whole. */
static void note_split_regions(struct run *run, const struct report_file *file) {
    if (file->thread_count < 2 || run->is_flat) return;
    json_t *parents = json_object(); /* of the first thread's regions; null for an outermost one */
    for (const struct thread *thread = file->threads; thread < file->threads + file->thread_count;
         thread++) {
        for (const struct record *each = thread->records; each < thread->records + thread->count;
             each++) {
            const json_t *parent = json_object_get(parents, each->name);
            if (thread == file->threads && !json_is_null(parent))
                json_object_set_new(parents, each->name,
                                    each->parent ? json_string(each->parent->name) : json_null());
            if (thread == file->threads || each->parent || !json_is_string(parent)) continue;
            run_note(run, tool_format("\"%s\" is inside \"%s\" in one thread and outermost in "
                                      "others, so it has a row for each; --flat makes them one",
                                      each->name, json_string_value(parent)));
            json_object_del(parents, each->name);
        }
    }
    json_decref(parents);
}

static bool has_values_behind(const struct report_file *file) {
    for (size_t i = 0; i < file->thread_count; i++)
        for (size_t at = 0; at < file->threads[i].count; at++)
            if (file->threads[i].records[at].is_behind) return true;
    return false;
}

/* Events and the clock are read one after another, about a microsecond apart. */
static void note_brief_visits(struct run *run) {
    enum { BRIEF_MICROSECONDS = 10 };
    bool has_rates = false;
    for (size_t i = 0; i < run->column_count; i++) has_rates |= run->columns[i]->is_rate;
    const struct region *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < run->region_count && has_rates; i++) {
        const struct tally *threads = &run->regions[i]->threads;
        if (tally_spread(threads, TIME_COLUMN, INCLUSIVE).sum <
                BRIEF_MICROSECONDS * 1e3L * tally_spread(threads, VISITS_COLUMN, INCLUSIVE).sum &&
            count++ == 0)
            first = run->regions[i];
    }
    if (!first) return;
    char others[2 * NUMBER_SIZE] = "";
    if (count > 1)
        snprintf(others, sizeof others, " and %zu other region%s", count - 1, plural(count - 1));
    run_note(run, tool_format("visits to \"%s\"%s average under %d microseconds, so the cost of "
                              "measuring distorts their rates",
                              first->name, others, BRIEF_MICROSECONDS));
}

void origins_add(struct origins *origins, struct run *run, const struct report_file *file) {
    if (!run->command && file->command) run->command = tool_format("%s", file->command);
    if (!run->cpu && file->cpu) run->cpu = tool_format("%s", file->cpu);
    if (!origins->runs) origins->runs = json_object();
    if (file->run) json_object_set_new(origins->runs, file->run, json_true());
    if (file->ranks > run->launched_ranks) run->launched_ranks = file->ranks;
    if (!file->run && file->rank > origins->last_papi_rank) origins->last_papi_rank = file->rank;
    for (size_t i = 0; i < json_array_size(file->problems); i++) {
        const char *message = text_at(json_array_get(file->problems, i), "message", NULL);
        if (message) run_note(run, tool_format("%s", message));
    }
    run->is_from_papi_stat |= file->is_from_papi_stat;
    run->began = fmin(run->began, file->began);
    run->ended = fmax(run->ended, file->written);
    if (file->cut_short) count_under(run->endings, file->cut_short);
    if (file->lacks_nesting)
        run_note(run, tool_format("PAPI 6 did not record which region lies inside which, so there "
                                  "are no exclusive values and no shares"));
    if (repeats_in(file) > 1)
        run_note(run, tool_format("the %zu runs of papi_stat are added up; --diff takes their mean",
                                  repeats_in(file)));
    if (has_values_behind(file))
        run_note(run, tool_format("in open regions, some events reach only to their last read"));
    note_split_regions(run, file);
    definitions_add(run, file);
}

void origins_finish(struct origins *origins, struct run *run, bool wants_all_ranks) {
    if (json_object_size(origins->runs) > 1)
        run_note(run, tool_format("the files come from %zu runs, which are added up",
                                  json_object_size(origins->runs)));
    else if (run->file_count > run->rank_count)
        run_note(run, tool_format("%zu processes are added up as %zu rank%s", run->file_count,
                                  run->rank_count, plural(run->rank_count)));
    run->lacks_files = wants_all_ranks && run->launched_ranks > (long long)run->rank_count;
    if (run->lacks_files)
        run_note(run, tool_format("only %zu of %lld ranks are here", run->rank_count,
                                  run->launched_ranks));
    /* PAPI leaves a recent run's files in place, and numbers a lone process at random. */
    if (run->rank_count > 1 && origins->last_papi_rank >= (long long)run->rank_count) {
        run->lacks_files = true;
        run_note(run, tool_format("the ranks of PAPI's files have gaps: some are missing, or "
                                  "several runs are added up"));
    }
    note_brief_visits(run);
    for (size_t i = 0; i < run->column_count && run->lacks_hosts && run->node_count > 1; i++)
        if (run->columns[i]->kind == KIND_EVENT && run->columns[i]->scope == SCOPE_NODE &&
            !run->columns[i]->is_level)
            run_note(run, tool_format("%s counts a whole node and PAPI's files name no host, so "
                                      "its total needs --ranks-per-node",
                                      run->columns[i]->name));
    json_decref(origins->runs);
}

char *size_of(const struct run *run) {
    char ranks[2 * NUMBER_SIZE] = "", nodes[2 * NUMBER_SIZE] = "";
    bool has_others = run->launched_ranks > (long long)run->rank_count;
    if (has_others) snprintf(ranks, sizeof ranks, " of %lld", run->launched_ranks);
    if (!run->lacks_hosts)
        snprintf(nodes, sizeof nodes, ", %zu node%s", run->node_count, plural(run->node_count));
    return tool_format("%zu%s rank%s, %zu thread%s%s", run->rank_count, ranks,
                       plural(run->rank_count + has_others), run->thread_count,
                       plural(run->thread_count), nodes);
}

char *period_of(const struct run *run) {
    char date[2 * NUMBER_SIZE], length[NUMBER_SIZE];
    struct tm parts;
    if (!(run->began > 0 && run->began < 1e11) || !(run->ended >= run->began) ||
        !localtime_r(&(time_t){(time_t)run->began}, &parts) ||
        !strftime(date, sizeof date, "%F %T %Z", &parts))
        return NULL;
    return tool_format("Began %s and ran for %s s.", date,
                       show_number(run->ended - run->began, false, length));
}

char *ending_of(const struct run *run) {
    if (json_object_size(run->endings) == 0) return NULL;
    char *text = tool_format("Cut short:");
    const char *cause, *separator = "";
    json_t *count;
    json_object_foreach(run->endings, cause, count) {
        char *who = run->file_count == 1 ? tool_format("the process")
                                         : tool_format("%lld of %zu processes",
                                                       json_integer_value(count), run->file_count);
        char *longer =
            strcmp(cause, "checkpoint") == 0
                ? tool_format("%s%s %s left only a checkpoint (killed, or still running)", text,
                              separator, who)
                : tool_format("%s%s %s ended %s", text, separator, cause, who);
        free(who);
        free(text);
        text = longer;
        separator = ";";
    }
    char *sentence = tool_format("%s. The figures reach only that far.", text);
    free(text);
    return sentence;
}
