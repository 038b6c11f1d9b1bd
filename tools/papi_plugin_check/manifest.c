#include "manifest.h"

#include "common/ascii.h"

#include <stdlib.h>
#include <string.h>

const char *plugin_path, *unprefixed_names, *owned_devices;
text_list_t plugin_options;

static void put_quoted(FILE *yaml, const char *text, size_t length) {
    fputc('"', yaml);
    for (const char *at = text; at < text + length; at++) {
        unsigned char byte = (unsigned char)*at;
        fprintf(yaml, byte < ' ' || strchr("\"\\\x7f", byte) ? "\\x%02x" : "%c", byte);
    }
    fputc('"', yaml);
}

static void put_key(FILE *yaml, const char *key, const char *value) {
    if (!value) return;
    fprintf(yaml, ", %s: ", key);
    put_quoted(yaml, value, strlen(value));
}

static size_t key_length(size_t option) { return strcspn(plugin_options.items[option], "="); }

/* The next option from `from` on with the key of `option`, or the number of options. */
static size_t next_with_key(size_t option, size_t from) {
    char *key = tool_format("%.*s=", (int)key_length(option), plugin_options.items[option]);
    while (from < plugin_options.count && !ascii_after(plugin_options.items[from], key)) from++;
    free(key);
    return from;
}

static void put_options(FILE *yaml) {
    size_t count = plugin_options.count;
    fputs(", options: {", yaml);
    for (size_t first = 0; first < count; first++) {
        if (next_with_key(first, 0) != first) continue;
        bool is_list = next_with_key(first, first + 1) < count;
        put_quoted(yaml, plugin_options.items[first], key_length(first));
        fputs(is_list ? ": [" : ": ", yaml);
        for (size_t at = first; at < count; at = next_with_key(first, at + 1)) {
            const char *value = plugin_options.items[at] + key_length(at) + 1;
            put_quoted(yaml, value, strlen(value));
            fputs(", ", yaml);
        }
        if (is_list) fputs("], ", yaml);
    }
    fputc('}', yaml);
}

/* The component is named after the file, as far as a manifest allows. */
static void put_entry(FILE *yaml, const char *suffix, const char *patterns) {
    const char *file = strrchr(plugin_path, '/') + 1;
    int length = 0;
    while (length < PAPI_MIN_STR_LEN / 2 && (ascii_is_word(file[length]) || file[length] == '-'))
        length++;
    fprintf(yaml, "{name: \"%.*s%s%s\", lazy: true", length, file, length ? "" : "plugin", suffix);
    put_key(yaml, "library", plugin_path);
    put_key(yaml, "unprefixed_names", patterns);
    put_key(yaml, "devices", owned_devices);
    put_options(yaml);
    fputs("}, ", yaml);
}

void use_manifest(void) {
    char *text;
    size_t size;
    FILE *yaml = open_memstream(&text, &size);
    if (!yaml) tool_fail("out of memory");
    fputs("components: [", yaml);
    put_entry(yaml, "", unprefixed_names);
    put_entry(yaml, "-2", "");
    fputc(']', yaml);
    if (fclose(yaml) != 0) tool_fail("out of memory");
    /* Those files name the events of other components. */
    unsetenv("PAPI_USER_EVENTS_FILE");
    unsetenv("PAPI_CSV_EVENT_FILE");
    if (papillon_use_manifest("command line", text) != PAPI_OK)
        tool_usage("%s", papillon_error_detail());
    free(text);
}
