/* The stream that results are printed to, which with -o may be a file that outlives the run. */
#ifndef TOOLS_PAPI_STAT_RESULT_FILE_H
#define TOOLS_PAPI_STAT_RESULT_FILE_H

#include "measure/run.h"

#include <stdio.h>

/* A table or the fields of -x begin with this in a file, as perf's do. */
#define STARTED_ON "# started on "

struct result_file {
    FILE *stream;
    char *path;    /* or NULL for standard output or error */
    bool is_plain; /* a regular file of our own, which can be written again */
};

/* `name` is that of -o. Opens all but a plain file, and so may wait for the reader of a pipe. Both
 * fail the tool if results could not be written. */
struct result_file result_file_find(const char *name, const struct run *run);
void result_file_begin(struct result_file *file);

/* For a run that never began: moves an earlier run's results aside, and leaves any other file. */
void result_file_retire(const struct result_file *file);

/* Adds the text or, in a plain file and with `replaces`, makes it all that the file has. These
 * return false with errno set. */
bool result_file_put(struct result_file *file, const char *text, size_t size, bool replaces);
bool result_file_close(struct result_file *file);

#endif
