#include "common/event_tables/cpu_id.h"

#include "common/event_tables/lines.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VENDOR, FAMILY, MODEL, STEPPING, IMPLEMENTER, PART, VARIANT, REVISION, FIELDS };
static const char *const keys[FIELDS] = {"vendor_id",   "cpu family",      "model",
                                         "stepping",    "CPU implementer", "CPU part",
                                         "CPU variant", "CPU revision"};

void cpu_id_of_midr(uint64_t midr, char id[CPU_ID_SIZE]) {
    unsigned bits = (unsigned)midr;
    snprintf(id, CPU_ID_SIZE, "arm-%02x-%03x-r%up%u", bits >> 24, bits >> 4 & 0xfff,
             bits >> 20 & 0xf, bits & 0xf);
}

/* Takes the first CPU's entry only: the kernel formats the others as they are read. */
bool cpu_id_read(char id[CPU_ID_SIZE]) {
    *id = '\0';
    FILE *file = fopen(CPU_ID_FILE, "re");
    if (!file) return errno == EACCES || errno == ENOENT || errno == ENOTDIR;
    char line[256], vendor[32] = "";
    unsigned fields[FIELDS] = {0}, seen = 0;
    while (!(seen & (1U << STEPPING | 1U << REVISION)) && fgets(line, sizeof line, file)) {
        char *value = line, *key = table_trim(strsep(&value, ":"));
        for (unsigned i = 0; value && i < FIELDS; i++) {
            if (strcmp(key, keys[i]) != 0) continue;
            seen |= 1U << i;
            if (i == VENDOR) snprintf(vendor, sizeof vendor, "%s", table_trim(value));
            fields[i] = (unsigned)strtoul(value, NULL, strchr(value, 'x') ? 16 : 10);
        }
    }
    int error = ferror(file) ? errno : 0;
    fclose(file);
    if (*vendor)
        snprintf(id, CPU_ID_SIZE, "%s-%u-%X-%X", vendor, fields[FAMILY], fields[MODEL],
                 fields[STEPPING]);
    else if (seen & 1U << PART)
        cpu_id_of_midr(fields[IMPLEMENTER] << 24 | fields[VARIANT] << 20 | fields[PART] << 4 |
                           fields[REVISION],
                       id);
    errno = error;
    return error == 0;
}
