/* Visits of one event file, of a folder of them, and of the preset tables. */
#include "definitions/event_file.h"

#include "base/error.h"
#include "common/ascii.h"
#include "definitions/folder_index.h"
#include "definitions/sections.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUFFIX ".csv"
#define PRESET_FOLDER "presets"

struct listing {
    char folder[PATH_MAX];
    struct dirent **entries; /* their names lack the suffix */
    size_t count;
};

/* Hidden files are left out: editors and archivers leave such copies behind. */
static int is_event_file(const struct dirent *entry) {
    const char *suffix = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && suffix && strcmp(suffix, SUFFIX) == 0;
}

static int by_name(const struct dirent **one, const struct dirent **other) {
    return strcmp((*one)->d_name, (*other)->d_name);
}

static int listing_open(struct listing *listing, const char *folder) {
    bool is_relative = folder[0] != '/';
    snprintf(listing->folder, sizeof listing->folder, "%s%s%s",
             is_relative ? papillon_data_folder() : "", is_relative ? "/" : "", folder);
    int count = scandir(listing->folder, &listing->entries, is_event_file, by_name);
    if (count < 0)
        return failure(errno == ENOMEM ? PAPI_ENOMEM : PAPI_ESYS,
                       "cannot list the event files in %s: %s", listing->folder, strerror(errno));
    listing->count = (size_t)count;
    for (int i = 0; i < count; i++) {
        char *name = listing->entries[i]->d_name;
        name[strlen(name) - strlen(SUFFIX)] = '\0';
    }
    return PAPI_OK;
}

static void listing_close(struct listing *listing) {
    for (size_t i = 0; i < listing->count; i++) free(listing->entries[i]);
    free(listing->entries);
}

/* Visits `count` of the listed files, from position `first` on. */
static int visit_files(const struct listing *listing, size_t first, size_t count,
                       const char *const *cpu_names, papillon_definition_fn *visit, void *context,
                       bool *names_the_cpu) {
    struct sections *files = calloc(count + 1, sizeof *files);
    if (!files) return fail_no_memory();
    int status = PAPI_OK;
    for (size_t i = 0; i < count && status == PAPI_OK; i++) {
        char path[PATH_MAX + NAME_MAX + sizeof "/" SUFFIX];
        snprintf(path, sizeof path, "%s/%s" SUFFIX, listing->folder,
                 listing->entries[first + i]->d_name);
        status = sections_load(&files[i], path, cpu_names);
        if (names_the_cpu) *names_the_cpu |= files[i].names_the_cpu;
    }
    size_t ranks = 1;
    while (cpu_names && cpu_names[0] && cpu_names[ranks]) ranks++;
    for (size_t rank = 0; rank < ranks; rank++)
        for (size_t i = 0; i < count && status == PAPI_OK; i++)
            status = sections_visit(&files[i], rank, visit, context);
    for (size_t i = 0; i < count; i++) sections_free(&files[i]);
    free(files);
    return status;
}

static const char *const no_names[] = {NULL};

int event_file_visit(const char *path, const char *const *cpu_names, papillon_definition_fn *visit,
                     void *context) {
    return event_file_visit_sound_lines(path, cpu_names, visit, context, NULL);
}

int event_file_visit_sound_lines(const char *path, const char *const *cpu_names,
                                 papillon_definition_fn *visit, void *context,
                                 mistake_fn *on_mistake) {
    struct sections file = {.on_mistake = on_mistake};
    int status = sections_load(&file, path, cpu_names ? cpu_names : no_names);
    if (status == PAPI_OK) status = sections_visit(&file, ANY_RANK, visit, context);
    sections_free(&file);
    return status;
}

int event_folder_visit(const char *folder, const char *const *cpu_names,
                       papillon_definition_fn *visit, void *context) {
    struct listing listing;
    int status = listing_open(&listing, folder);
    if (status != PAPI_OK) return status;
    if (!cpu_names) cpu_names = no_names;
    listing.count = folder_index_narrow(listing.folder, cpu_names, listing.entries, listing.count);
    status = visit_files(&listing, 0, listing.count, cpu_names, visit, context, NULL);
    listing_close(&listing);
    return status;
}

int papillon_visit_definitions(const char *folder, const char *const *cpu_names,
                               papillon_definition_fn *visit, void *context) {
    if (!folder) return fail_null("folder");
    if (!visit) return fail_null("visit");
    return event_folder_visit(folder, cpu_names, visit, context);
}

int papillon_visit_preset_tables(int (*visit)(const char *name, void *context), void *context) {
    if (!visit) return fail_null("visit");
    struct listing listing;
    int status = listing_open(&listing, PRESET_FOLDER);
    if (status != PAPI_OK) return status;
    for (size_t i = 0; i < listing.count && status == PAPI_OK; i++)
        status = visit(listing.entries[i]->d_name, context);
    listing_close(&listing);
    return status;
}

int papillon_visit_presets(const char *table, papillon_definition_fn *visit, void *context) {
    if (!table) return fail_null("table");
    if (!visit) return fail_null("visit");
    struct listing listing;
    int status = listing_open(&listing, PRESET_FOLDER);
    if (status != PAPI_OK) return status;
    size_t at = 0;
    while (at < listing.count && !ascii_equal(table, listing.entries[at]->d_name)) at++;
    bool is_known = at < listing.count;
    status = is_known ? visit_files(&listing, at, 1, NULL, visit, context, NULL)
                      : visit_files(&listing, 0, listing.count, (const char *[]){table, NULL},
                                    visit, context, &is_known);
    if (status == PAPI_OK && !is_known)
        status =
            failure(PAPI_ENOEVNT, "no preset table in %s is named \"%.100s\" or serves that CPU",
                    listing.folder, table);
    listing_close(&listing);
    return status;
}
