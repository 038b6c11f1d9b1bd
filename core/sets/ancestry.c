#include "sets/ancestry.h"

#include "base/error.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool has_task(const struct tasks *tasks, int id) {
    for (size_t i = 0; i < tasks->count; i++)
        if (tasks->ids[i] == id) return true;
    return false;
}

/* These three skip the tasks of `except`, and return false if memory is out. */
static bool add_task(struct tasks *tasks, long id, const struct tasks *except) {
    if (id <= 0 || has_task(except, (int)id) || has_task(tasks, (int)id)) return true;
    int *ids = realloc(tasks->ids, (tasks->count + 1) * sizeof *ids);
    if (!ids) return false;
    ids[tasks->count++] = (int)id;
    tasks->ids = ids;
    return true;
}

/* The threads of `task`'s process. There are none once it has ended. */
static bool add_threads(struct tasks *tasks, int task, const struct tasks *except) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", task);
    DIR *folder = opendir(path);
    bool is_whole = true;
    for (const struct dirent *entry; folder && is_whole && (entry = readdir(folder));)
        is_whole = add_task(tasks, strtol(entry->d_name, NULL, 10), except);
    if (folder) closedir(folder);
    return is_whole;
}

/* The processes that this one thread has started. */
static bool add_children(struct tasks *tasks, int task, const struct tasks *except) {
    char path[64], word[16];
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", task, task);
    FILE *file = fopen(path, "re");
    bool is_whole = true;
    while (file && is_whole && fscanf(file, "%15s", word) == 1)
        is_whole = add_task(tasks, strtol(word, NULL, 10), except);
    if (file) fclose(file);
    return is_whole;
}

void ancestry_forget(struct set *set) {
    if (!set->ancestry) return;
    free(set->ancestry->earlier.ids);
    free(set->ancestry);
    set->ancestry = NULL;
}

static int begin_ancestry(struct set *set, int root) {
    static const struct tasks none;
    ancestry_forget(set);
    struct ancestry *ancestry = set->ancestry = calloc(1, sizeof *ancestry);
    if (!ancestry) return fail_no_memory();
    ancestry->root = root;
    bool is_whole = add_threads(&ancestry->earlier, root, &none);
    ancestry->root_was_alone = ancestry->earlier.count <= 1;
    if (is_whole && add_children(&ancestry->earlier, root, &none)) return PAPI_OK;
    ancestry_forget(set);
    return fail_no_memory();
}

/* Goes on from the new threads of the root's process, which `descendants` holds. */
static int add_processes(const struct ancestry *ancestry, struct tasks *descendants) {
    size_t own_threads = descendants->count;
    bool is_whole = add_children(descendants, ancestry->root, &ancestry->earlier);
    for (size_t i = 0; is_whole && i < descendants->count; i++) {
        int task = descendants->ids[i];
        is_whole = (i < own_threads || add_threads(descendants, task, &ancestry->earlier)) &&
                   add_children(descendants, task, &ancestry->earlier);
    }
    return is_whole ? PAPI_OK : fail_no_memory();
}

int ancestry_find_descendants(struct set *set, struct tasks *descendants, bool *may_extend) {
    int root = set->options.thread ? set->options.thread : (int)syscall(SYS_gettid);
    const struct ancestry *ancestry = set->ancestry;
    if (!ancestry || ancestry->root != root) return begin_ancestry(set, root);
    if (!add_threads(descendants, root, &ancestry->earlier)) return fail_no_memory();

    if (descendants->count > 0 && !ancestry->root_was_alone) {
        if (ancestry->was_started)
            return failure(PAPI_ECNFLCT,
                           "threads were started since this inheriting event set was made, and the "
                           "kernel does not tell which of them it counts: add all events and set "
                           "all options before the first PAPI_start, or call "
                           "PAPI_cleanup_eventset to count only the threads to come");
        /* Nothing has been counted, so all events can begin with the threads to come. */
        descendants->count = 0;
        *may_extend = false;
        return begin_ancestry(set, root);
    }
    int result = add_processes(ancestry, descendants);
    *may_extend &= descendants->count == 0;
    return result;
}
