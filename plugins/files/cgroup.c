#include "files/cgroup.h"

#include "common/plugin_files/lines.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool take_unified_path(const char *line, __attribute__((unused)) unsigned number,
                              void *path) {
    if (strncmp(line, "0::", 3) != 0) return true;
    snprintf(path, LONGEST_LINE, "%s", line + 3);
    return false;
}

static void cut_after_job(char *path, const char *job_pattern) {
    for (char *name = path; *name++ == '/';) {
        char *end = strchrnul(name, '/'), separator = *end;
        *end = '\0';
        if (fnmatch(job_pattern, name, 0) == 0) return;
        *(name = end) = separator;
    }
}

void cgroup_find(const char *job_pattern, struct cgroup *cgroup) {
    char path[LONGEST_LINE] = "/(no cgroup v2)", host[HOST_NAME_MAX + 1] = "";
    papi_files__each_line_at("/proc/self/cgroup", take_unified_path, path);
    cut_after_job(path, job_pattern);
    bool is_beside_v1 = access("/sys/fs/cgroup/unified/cgroup.procs", F_OK) == 0;
    snprintf(cgroup->folder, sizeof cgroup->folder, "/sys/fs/cgroup%s%s",
             is_beside_v1 ? "/unified" : "", path);
    struct stat status = {0};
    stat(cgroup->folder, &status);
    gethostname(host, sizeof host - 1);
    snprintf(cgroup->identity, sizeof cgroup->identity, "cgroup %llu on %s",
             (unsigned long long)status.st_ino, host);
}
