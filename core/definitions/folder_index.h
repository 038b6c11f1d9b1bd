/* A folder of event files may have a file `index`, in which each line is a file's name without its
 * suffix, a space and one of its CPU patterns. It saves every process of a large job from opening
 * all the files on a shared file system. */
#ifndef CORE_DEFINITIONS_FOLDER_INDEX_H
#define CORE_DEFINITIONS_FOLDER_INDEX_H

#include <dirent.h>
#include <stddef.h>

/* Frees and takes out the entries that the index shows to be for other CPUs, and returns how many
 * are left. All stay if it has no file for any but the least specific name, since someone may have
 * added this CPU to a file after the index was made. */
size_t folder_index_narrow(const char *folder, const char *const *cpu_names,
                           struct dirent **entries, size_t count);

#endif
