#include "papi_report/listing.h"

#include "common/ascii.h"
#include "papi_report/arrays.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct listing {
    struct source *items;
    size_t count;
};

/* PAPI 6 gave its files no suffix. */
static bool is_report(const char *name) {
    const char *number = ascii_after(name, "rank_");
    return ascii_matches("rank_*.json", name) ||
           (number && *number && !number[strspn(number, "0123456789")]);
}

static void add_file(struct listing *listing, char *path) {
    const char *name = basename(path);
    long long number = is_report(name) ? strtoll(name + strlen("rank_"), NULL, 10) : -1;
    listing->items = with_room(listing->items, listing->count, sizeof *listing->items);
    listing->items[listing->count++] = (struct source){path, number};
}

/* Returns false if there is nothing. */
static bool add_path(struct listing *listing, const char *path) {
    size_t before = listing->count;
    DIR *folder = opendir(path);
    if (!folder && errno != ENOTDIR) tool_fail("cannot open %s: %s", path, strerror(errno));
    if (!folder) {
        add_file(listing, tool_format("%s", path));
        return true;
    }
    const char *separator = path[strlen(path) - 1] == '/' ? "" : "/";
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));)
        if (is_report(entry->d_name))
            add_file(listing, tool_format("%s%s%s", path, separator, entry->d_name));
    if (errno) tool_fail("cannot list %s: %s", path, strerror(errno));
    closedir(folder);
    return listing->count > before;
}

/* For the folder in which a program ran. */
static bool add_output_of(struct listing *listing, const char *path) {
    char *regions = tool_format("%s/papi_hl_output", path);
    char *stat = tool_format("%s/papi_stat_output", path);
    bool has_regions = access(regions, F_OK) == 0, has_stat = access(stat, F_OK) == 0;
    if (has_regions && has_stat) tool_fail("say which you mean: %s or %s", regions, stat);
    bool is_found = (has_regions || has_stat) && add_path(listing, has_regions ? regions : stat);
    free(regions);
    free(stat);
    return is_found;
}

static int compare_sources(const void *one, const void *other) {
    const struct source *a = one, *b = other;
    long long step = a->number % FURTHER_PROCESS - b->number % FURTHER_PROCESS;
    return step ? (int)step : strverscmp(a->path, b->path);
}

static int is_visible(const struct dirent *entry) { return *entry->d_name != '.'; }

static bool holds_run(const char *path) {
    struct listing listing = {0};
    bool is_found = add_path(&listing, path) || add_output_of(&listing, path);
    sources_free(listing.items, listing.count);
    return is_found;
}

/* They may be of another version of the program, so they are no repeats unless the user says so. */
static void mention_earlier_runs(const char *path) {
    char *pattern = tool_format("%s/papi_*_output-[0-9]*", path);
    glob_t found;
    if (glob(pattern, GLOB_ONLYDIR, NULL, &found) == 0)
        tool_warn("note: only the latest run in %s is taken; for all, name %s/papi_*_output*, with "
                  "`vs` between the sides",
                  path, path);
    globfree(&found);
    free(pattern);
}

void list_repeats(const char *path, text_list_t *repeats) {
    mention_earlier_runs(path);
    size_t before = repeats->count;
    struct dirent **entries = NULL;
    int count = holds_run(path) ? 0 : scandir(path, &entries, is_visible, versionsort);
    for (int i = 0; i < count; free(entries[i++])) {
        char *inner = tool_format("%s/%s", path, entries[i]->d_name);
        struct stat status;
        if (stat(inner, &status) == 0 && S_ISDIR(status.st_mode) && holds_run(inner))
            text_list_add(repeats, inner);
        else
            free(inner);
    }
    free(entries);
    if (repeats->count == before) text_list_add(repeats, tool_format("%s", path));
}

void sources_free(struct source *sources, size_t count) {
    for (size_t i = 0; i < count; i++) free(sources[i].path);
    free(sources);
}

struct source *list_sources(const char *const *paths, size_t path_count, size_t *count) {
    struct listing listing = {0};
    for (size_t i = 0; i < path_count; i++)
        if (!add_path(&listing, paths[i]) && !add_output_of(&listing, paths[i]))
            tool_fail("%s holds no rank_*.json; regions write them in papi_hl_output, and "
                      "`papi_stat --save` in papi_stat_output",
                      paths[i]);
    if (listing.items) qsort(listing.items, listing.count, sizeof *listing.items, compare_sources);
    *count = listing.count;
    return listing.items;
}
