#include "papi_report/origins.h"

#include "papi_report/definitions.h"
#include "papi_report/words.h"

/* As with OpenMP inside a region that one thread began. Its two rows each have some of the threads,
 * and a reader could take either for the whole. */
static void note_split_regions(struct run *run, const struct report_file *file) {
    if (file->thread_count < 2) return;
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
                                      "others, so it has a row for each",
                                      each->name, json_string_value(parent)));
            json_object_del(parents, each->name);
        }
    }
    json_decref(parents);
}

void origins_add(struct origins *origins, struct run *run, const struct report_file *file) {
    if (!run->command && file->command) run->command = tool_format("%s", file->command);
    if (!run->cpu && file->cpu) run->cpu = tool_format("%s", file->cpu);
    if (!origins->runs) origins->runs = json_object();
    if (file->run) json_object_set_new(origins->runs, file->run, json_true());
    if (file->ranks > origins->launched_ranks) origins->launched_ranks = file->ranks;
    if (!file->run && file->rank > origins->last_papi_rank) origins->last_papi_rank = file->rank;
    for (size_t i = 0; i < json_array_size(file->problems); i++) {
        const char *message = text_at(json_array_get(file->problems, i), "message", NULL);
        if (message) run_note(run, tool_format("%s", message));
    }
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
    if (wants_all_ranks && origins->launched_ranks > (long long)run->rank_count)
        run_note(run, tool_format("only %zu of %lld ranks are here", run->rank_count,
                                  origins->launched_ranks));
    /* PAPI leaves a recent run's files in place, and numbers a lone process at random. */
    if (run->rank_count > 1 && origins->last_papi_rank >= (long long)run->rank_count)
        run_note(run, tool_format("the ranks of PAPI's files have gaps: some are missing, or "
                                  "several runs are added up"));
    for (size_t i = 0; i < run->column_count && run->lacks_hosts && run->hosts.count > 1; i++)
        if (run->columns[i]->kind == KIND_EVENT && run->columns[i]->scope == SCOPE_NODE &&
            !run->columns[i]->is_level)
            run_note(run, tool_format("%s counts a whole node and PAPI's files name no host, so "
                                      "its total needs --ranks-per-node",
                                      run->columns[i]->name));
    json_decref(origins->runs);
}
