/* Reads files several at a time, and hands them over one by one in the list's order, so that the
 * result never varies. */
#ifndef TOOLS_PAPI_REPORT_READER_H
#define TOOLS_PAPI_REPORT_READER_H

#include "papi_report/listing.h"
#include "papi_report/report_file.h"

#include <sys/stat.h>

struct reader {
    const struct source *sources;
    size_t count;
    bool wants_visits;
    /* Returns false, with the file's `damage` set, to have it skipped. */
    bool (*take)(struct report_file *file, size_t position, const struct stat *status,
                 void *context);
    void *context;
    json_t *skipped; /* gains each path with its reason, unless it is NULL */
};

/* What is skipped is said on standard error, and makes the exit status a failure. */
void read_files(const struct reader *reader);

#endif
