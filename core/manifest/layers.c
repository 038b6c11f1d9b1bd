/* Which files and variables make up the manifest, and in what order. */
#include "base/paths.h"
#include "manifest/model.h"
#include "manifest/yaml_reader.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <papillon.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define PATH_VARIABLE "PAPI_MANIFEST_PATH"
#define DISABLE_VARIABLE "PAPI_DISABLE_COMPONENTS"

static int unreadable(bool is_users, const char *path) {
    if (errno == ENOMEM) return fail_no_memory();
    return failure(PAPI_ESYS, "%scannot read the manifest %s: %m",
                   is_users ? PATH_VARIABLE ": " : "", path);
}

static int fail_too_large(const char *source) {
    return failure(PAPI_EINVAL, "%s: a manifest may have %d KiB at most", source,
                   MANIFEST_MAX_BYTES / 1024);
}

struct text {
    char *bytes; /* the caller frees them, after a failure too */
    size_t size;
};

static int read_open_file(bool is_users, const char *path, int file, struct text *text) {
    struct stat facts;
    if (fstat(file, &facts) != 0) return unreadable(is_users, path);
    bool is_null = S_ISCHR(facts.st_mode) && facts.st_rdev == makedev(1, 3); /* /dev/null */
    if (!is_null && !S_ISREG(facts.st_mode))
        return failure(PAPI_EINVAL, "%s: a manifest must be a regular file", path);
    if (facts.st_size > MANIFEST_MAX_BYTES) return fail_too_large(path);

    size_t size = (size_t)facts.st_size;
    if (!(text->bytes = malloc(size + 1))) return fail_no_memory();
    ssize_t got = 0;
    while (text->size < size &&
           (got = TEMP_FAILURE_RETRY(read(file, text->bytes + text->size, size - text->size))) > 0)
        text->size += (size_t)got;
    return got < 0 ? unreadable(is_users, path) : PAPI_OK;
}

static int read_file(bool is_users, const char *path, struct text *text) {
    /* O_NONBLOCK, or opening a named pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0) return unreadable(is_users, path);
    int status = read_open_file(is_users, path, file, text);
    close(file);
    return status;
}

int read_values(const char *path, papi_value_visit_fn *visit, void *context) {
    struct text text = {0};
    struct arena *arena = NULL;
    papi_value_t documents = {0};
    int status = read_file(false, path, &text);
    if (status == PAPI_OK) status = read_yaml(&arena, path, text.bytes, text.size, &documents);
    for (const papi_value_t *at = documents.first; at && status == PAPI_OK; at = at->next)
        status = visit(at, context);
    arena_free(arena);
    free(text.bytes);
    return status;
}

/* `path` lies in the arena, or is NULL because memory is out. */
static int merge_file(struct manifest *manifest, const char *path) {
    if (!path) return fail_no_memory();
    if (++manifest->file_count > MANIFEST_MAX_FILES)
        return failure(PAPI_EINVAL, "%s: there may be %d manifest files at most", path,
                       MANIFEST_MAX_FILES);
    struct text text = {0};
    int status = read_file(manifest->in_user_layers, path, &text);
    if (status == PAPI_OK) status = manifest_merge(manifest, path, text.bytes, text.size);
    free(text.bytes);
    return status;
}

static int looks_like_yaml(const struct dirent *file) {
    const char *dot = strrchr(file->d_name, '.');
    if (!dot || file->d_name[0] == '.' || (dot[1] != 'y' && dot[1] != 'Y')) return false;
    size_t letters = strspn(dot + 1, "yamlYAML");
    return letters >= 2 && !dot[1 + letters];
}

/* Not alphasort, whose order depends on the program's locale. */
static int by_name(const struct dirent **one, const struct dirent **other) {
    return strcmp((*one)->d_name, (*other)->d_name);
}

static int merge_fragment(struct manifest *manifest, const char *folder, const char *name) {
    static const char *const endings[] = {".yaml", ".yml", NULL};
    if (word_position(strrchr(name, '.'), endings) < 0)
        return failure(PAPI_EINVAL, "%s/%s: did you mean `.yaml`? Rename or remove this file",
                       folder, name);
    return merge_file(manifest, arena_format(&manifest->arena, "%s/%s", folder, name));
}

static int merge_folder(struct manifest *manifest, const char *path) {
    if (!path) return fail_no_memory();
    struct dirent **files;
    int count = scandir(path, &files, looks_like_yaml, by_name), status = PAPI_OK;
    if (count < 0 && errno == ENOENT && !manifest->in_user_layers) return PAPI_OK;
    if (count < 0 && errno == ENOTDIR) return merge_file(manifest, path);
    if (count < 0) return unreadable(manifest->in_user_layers, path);
    for (int i = 0; i < count; i++) {
        if (status == PAPI_OK) status = merge_fragment(manifest, path, files[i]->d_name);
        free(files[i]);
    }
    free(files);
    return status;
}

/* The path is made absolute, since the program may change folder before a plugin is loaded. */
static int merge_named(struct manifest *manifest, const char *name, size_t length) {
    static const char blanks[] = " \t\r\n";
    for (; length > 0 && strchr(blanks, *name); length--) name++;
    while (length > 0 && strchr(blanks, name[length - 1])) length--;
    while (length > 1 && name[length - 1] == '/') length--;
    if (length == 0) return PAPI_OK;
    char here[PATH_MAX] = "";
    if (*name != '/' && !getcwd(here, sizeof here))
        return unreadable(manifest->in_user_layers, ".");
    if (length == 1 && *name == '.') length = 0;
    return merge_folder(manifest, arena_format(&manifest->arena, "%s%s%.*s", here,
                                               *here && length ? "/" : "", (int)length, name));
}

static int merge_layers(struct manifest *manifest) {
    const char *etc = papillon_config_folder();
    if (access(etc, F_OK) != 0 && errno == ENOENT)
        return failure(
            PAPI_ESYS,
            "libpapi needs the rest of its installation, and finds no %s/manifest.yaml. If it "
            "was copied alone, also copy that folder, the plugins to %s and the data to %s",
            etc, paths_plugin_folder(), papillon_data_folder());
    int status = merge_file(manifest, arena_format(&manifest->arena, "%s/manifest.yaml", etc));
    if (status == PAPI_OK)
        status = merge_folder(manifest, arena_format(&manifest->arena, "%s/manifest.d", etc));

    manifest->in_user_layers = true;
    for (const char *rest = secure_getenv(PATH_VARIABLE); status == PAPI_OK && rest && *rest;) {
        size_t length = strcspn(rest, ":");
        status = merge_named(manifest, rest, length);
        rest += length + (rest[length] == ':');
    }
    const char *disabled = secure_getenv(DISABLE_VARIABLE);
    if (status == PAPI_OK && disabled)
        status = manifest_disable(manifest, DISABLE_VARIABLE, disabled);
    return status == PAPI_OK ? manifest_finish(manifest) : status;
}

static int keep_if_sound(struct manifest **manifest, int status) {
    if (status == PAPI_OK) return PAPI_OK;
    manifest_free(*manifest);
    *manifest = NULL;
    return status;
}

int manifest_load(struct manifest **manifest) {
    *manifest = calloc(1, sizeof **manifest);
    return *manifest ? keep_if_sound(manifest, merge_layers(*manifest)) : fail_no_memory();
}

int manifest_parse(const char *source, const char *text, struct manifest **manifest) {
    size_t size = strnlen(text, MANIFEST_MAX_BYTES + 1);
    if (size > MANIFEST_MAX_BYTES) return fail_too_large(source);
    *manifest = calloc(1, sizeof **manifest);
    if (!*manifest) return fail_no_memory();
    const char *kept = arena_format(&(*manifest)->arena, "%s", source);
    int status = kept ? manifest_merge(*manifest, kept, text, size) : fail_no_memory();
    return keep_if_sound(manifest, status == PAPI_OK ? manifest_finish(*manifest) : status);
}

void manifest_free(struct manifest *manifest) {
    if (manifest) arena_free(manifest->arena);
    free(manifest);
}
