/* The manifest, with all its layers merged. */
#ifndef CORE_MANIFEST_MANIFEST_H
#define CORE_MANIFEST_MANIFEST_H

#include <papi_plugin.h>
#include <stdbool.h>
#include <stddef.h>

enum { MANIFEST_MAX_COMPONENTS = 128 };

enum init_class { INIT_BEFORE_THREADS, INIT_AFTER_THREADS };

struct manifest;
struct manifest_entry;

/* Reads the installed manifest, the site's fragments and the environment's. A failure's detail
 * gives the file and the line. */
int manifest_load(struct manifest **manifest);
/* Makes one of `text` alone. */
int manifest_parse(const char *source, const char *text, struct manifest **manifest);
void manifest_free(struct manifest *manifest);

size_t manifest_count(const struct manifest *manifest);
const struct manifest_entry *manifest_entry(const struct manifest *manifest, size_t index);

/* Every text lasts as long as the manifest. A name is under PAPI_MIN_STR_LEN bytes. */
const char *entry_name(const struct manifest_entry *entry);
const char *entry_description(const struct manifest_entry *entry);
enum init_class entry_init_class(const struct manifest_entry *entry);
bool entry_is_lazy(const struct manifest_entry *entry);
/* Whether the component is asked about this name, or about any, when it comes without a prefix. */
bool entry_takes_name(const struct manifest_entry *entry, const char *name);
bool entry_takes_any_name(const struct manifest_entry *entry);
/* `type` is a PAPI_dev_type_id_e. */
bool entry_owns_device_type(const struct manifest_entry *entry, int type);
/* NULL if it is enabled; otherwise what disabled it: "FILE:LINE" or a variable's name. */
const char *entry_disabled_by(const struct manifest_entry *entry);
/* Writes the path to open. It looks at the disk, so call it only to load the plugin. */
int entry_find_library(const struct manifest_entry *entry, char *path, size_t size);
/* Puts the file and line of `library` before the last failure's reason, and returns `code`. */
int entry_blame_library(const struct manifest_entry *entry, int code);

/* As their namesakes in papi_host_t. */
const char *entry_option(const struct manifest_entry *entry, const char *key, size_t index);
int entry_option_flag(const struct manifest_entry *entry, const char *key, int *value);
int entry_option_number(const struct manifest_entry *entry, const char *key, double lowest,
                        double highest, double *value);
const papi_value_t *entry_option_value(const struct manifest_entry *entry, const char *key);
int read_values(const char *path, papi_value_visit_fn *visit, void *context);
/* Fails for an option that is not among `known`, where NULL allows any, and for one that nests and
 * is not among `nested`. Both end in NULL. */
int entry_check_options(const struct manifest_entry *entry, const char *const *known,
                        const char *const *nested);

#endif
