/* Event files: PRESET and EVENT lines in PAPI's syntax, in sections that CPU lines open. */
#ifndef CORE_DEFINITIONS_EVENT_FILE_H
#define CORE_DEFINITIONS_EVENT_FILE_H

#include <papillon.h>

/* Visits the definitions of each section with a CPU line that matches one of `cpu_names`, which
 * ends in NULL. A CPU line is a shell pattern, and letter case is ignored. Definitions before any
 * CPU line apply everywhere, with rank 0. A failure's detail gives the file and the line. */
int event_file_visit(const char *path, const char *const *cpu_names, papillon_definition_fn *visit,
                     void *context);

/* The same, but a line with a mistake is left out. The error detail then has the mistake. */
typedef void mistake_fn(const char *left_out);
int event_file_visit_sound_lines(const char *path, const char *const *cpu_names,
                                 papillon_definition_fn *visit, void *context,
                                 mistake_fn *on_mistake);

/* Like the first, over a folder's *.csv files: by rank, then by file name, then by line. A relative
 * folder is taken from the data folder. */
int event_folder_visit(const char *folder, const char *const *cpu_names,
                       papillon_definition_fn *visit, void *context);

#endif
