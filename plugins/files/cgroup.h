/* The control group of the caller's job, in cgroup v2. */
#ifndef PLUGINS_FILES_CGROUP_H
#define PLUGINS_FILES_CGROUP_H

#include <limits.h>
#include <papi.h>

struct cgroup {
    char folder[PATH_MAX];
    char identity[PAPI_MAX_STR_LEN]; /* the same in each of its processes, and in no others */
};

/* It is the outermost group around the caller whose name matches `job_pattern`, or else the
 * caller's own. Without cgroup v2 the folder does not exist. */
void cgroup_find(const char *job_pattern, struct cgroup *cgroup);

#endif
