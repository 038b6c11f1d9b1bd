#include "common/command/access.h"

#include <glob.h>
#include <papillon.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void check(const char *path, mode_t needed, text_list_t *paths) {
    struct stat status;
    if (stat(path, &status) != 0 || (status.st_mode & needed) == needed) return;
    if (status.st_uid == 0 || status.st_uid != geteuid())
        text_list_add(paths, tool_format("%s", path));
}

void find_closed_manifests(text_list_t *paths) {
    char *path = tool_format(
        "%s/{manifest.yaml,manifest.d/,manifest.d/*.[yY][aA][mM][lL],manifest.d/*.[yY][mM][lL]}",
        papillon_config_folder());
    glob_t found;
    if (glob(path, GLOB_BRACE, NULL, &found) == 0)
        for (char **at = found.gl_pathv; *at; at++)
            check(*at, strchr(*at, '\0')[-1] == '/' ? S_IROTH | S_IXOTH : S_IROTH, paths);
    globfree(&found);
    free(path);
    /* An installation in root's home is not for others. */
    path = tool_format("%s", papillon_config_folder());
    for (int level = 0; level < 2 && strrchr(path, '/'); level++, *strrchr(path, '/') = '\0')
        check(path, S_IXOTH, paths);
    free(path);
}
