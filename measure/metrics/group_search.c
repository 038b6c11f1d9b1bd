/* Finding groups by name: in PAPI_GROUP_PATH, then among the site's, then among the shipped. */
#include "measure/metrics/group_file.h"

#include "common/arena/arena.h"
#include "common/ascii.h"
#include "common/failure.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry {
    struct entry *next;
    const char *name, *path;
};

struct catalog {
    struct arena *arena;
    struct entry *first; /* sorted; a name that was found earlier hides a later one */
};

static int compare_names(const char *one, const char *other) {
    while (*one && ascii_lower(*one) == ascii_lower(*other)) one++, other++;
    return ascii_lower(*one) - ascii_lower(*other);
}

static int add_file(struct catalog *catalog, const char *folder, const char *file) {
    const char *suffix = strrchr(file, '.');
    if (*file == '.' || !suffix || !ascii_equal(suffix, GROUP_SUFFIX)) return PAPI_OK;
    struct entry *entry = arena_take(&catalog->arena, sizeof *entry), **link = &catalog->first;
    if (!entry) return fail_no_memory();
    entry->name = arena_format(&catalog->arena, "%.*s", (int)(suffix - file), file);
    entry->path = arena_format(&catalog->arena, "%s/%s", folder, file);
    if (!entry->name || !entry->path) return fail_no_memory();
    while (*link && compare_names((*link)->name, entry->name) < 0) link = &(*link)->next;
    if (*link && ascii_equal((*link)->name, entry->name)) return PAPI_OK;
    entry->next = *link;
    *link = entry;
    return PAPI_OK;
}

static int add_folder(struct catalog *catalog, const char *path) {
    DIR *folder = opendir(path);
    if (!folder && errno == ENOENT) return PAPI_OK;
    if (!folder)
        return failure(PAPI_ESYS, "cannot list the groups in %.1000s: %s", path, strerror(errno));
    int status = PAPI_OK;
    for (struct dirent *file; status == PAPI_OK && (file = readdir(folder));)
        status = add_file(catalog, path, file->d_name);
    closedir(folder);
    return status;
}

static int fill_catalog(struct catalog *catalog) {
    const char *own = secure_getenv("PAPI_GROUP_PATH");
    char *rest = arena_format(&catalog->arena, "%s", own ? own : "");
    const char *site = arena_format(&catalog->arena, "%s/groups", papillon_config_folder());
    const char *shipped = arena_format(&catalog->arena, "%s/groups", papillon_data_folder());
    int status = rest && site && shipped ? PAPI_OK : fail_no_memory();
    while (status == PAPI_OK && rest) status = add_folder(catalog, strsep(&rest, ":"));
    if (status == PAPI_OK) status = add_folder(catalog, site);
    return status == PAPI_OK ? add_folder(catalog, shipped) : status;
}

static int load_listed(const struct catalog *catalog, const char *name, papillon_group_t **group) {
    char names[1024] = "";
    size_t used = 0;
    for (const struct entry *entry = catalog->first; entry; entry = entry->next) {
        if (ascii_equal(entry->name, name)) return group_read(entry->path, group);
        if (used < sizeof names)
            used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "",
                                     entry->name);
    }
    return failure(PAPI_ENOEVNT,
                   "no group is named \"%.100s\"; the groups are %s, or give a file's path with a "
                   "slash in it",
                   name, used ? names : "missing from this installation");
}

int papillon_group_load(const char *name, papillon_group_t **group) {
    if (!group) return fail_null("group");
    *group = NULL;
    if (!name) return fail_null("name");
    if (strchr(name, '/')) return group_read(name, group);
    struct catalog catalog = {0};
    int status = fill_catalog(&catalog);
    if (status == PAPI_OK) status = load_listed(&catalog, name, group);
    arena_free(catalog.arena);
    return status;
}

int papillon_visit_groups(int (*visit)(const char *name, void *context), void *context) {
    if (!visit) return fail_null("visit");
    struct catalog catalog = {0};
    int status = fill_catalog(&catalog);
    for (const struct entry *entry = catalog.first; entry && status == PAPI_OK; entry = entry->next)
        status = visit(entry->name, context);
    arena_free(catalog.arena);
    return status;
}
