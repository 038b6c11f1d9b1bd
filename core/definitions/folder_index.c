#include "definitions/folder_index.h"

#include "definitions/sections.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum verdict { UNLISTED, FOR_OTHER_CPUS, WANTED };

/* Returns whether the verdicts can be relied on. */
static bool judge(FILE *index, const char *const *cpu_names, struct dirent **entries, size_t count,
                  enum verdict *verdicts) {
    bool knows_the_cpu = false;
    char name[NAME_MAX + 1], pattern[NAME_MAX + 1];
    while (fscanf(index, "%255s %255s", name, pattern) == 2) {
        size_t at = 0, rank = rank_of_cpu_pattern(pattern, cpu_names);
        while (at < count && strcmp(entries[at]->d_name, name) != 0) at++;
        if (at == count) continue;
        if (verdicts[at] != WANTED) verdicts[at] = rank == NO_MATCH ? FOR_OTHER_CPUS : WANTED;
        knows_the_cpu |= rank != NO_MATCH && cpu_names[rank + 1];
    }
    return knows_the_cpu && !ferror(index);
}

size_t folder_index_narrow(const char *folder, const char *const *cpu_names,
                           struct dirent **entries, size_t count) {
    char path[PATH_MAX + sizeof "/index"];
    snprintf(path, sizeof path, "%s/index", folder);
    FILE *index = fopen(path, "re");
    if (!index) return count;
    enum verdict *verdicts = calloc(count + 1, sizeof *verdicts);
    bool narrows = verdicts && judge(index, cpu_names, entries, count, verdicts);
    fclose(index);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (narrows && verdicts[i] == FOR_OTHER_CPUS)
            free(entries[i]);
        else
            entries[kept++] = entries[i];
    free(verdicts);
    return kept;
}
