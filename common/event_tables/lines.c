#include "common/event_tables/lines.h"

#include "common/ascii.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

int table_fail(event_table_t *table, int code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(table->problem, sizeof table->problem, format, arguments);
    va_end(arguments);
    return code;
}

static int fail_to_read(event_table_t *table, const char *path) {
    int code = errno == ENOENT || errno == ENOTDIR ? PAPI_ENOEVNT
               : errno == EACCES                   ? PAPI_EPERM
               : errno == EISDIR                   ? PAPI_EINVAL
                                                   : PAPI_ESYS;
    return table_fail(table, code, "cannot read %s: %s", path, strerror(errno));
}

static int read_line(event_table_t *table, const char *path, FILE *file, char *line) {
    if (!fgets(line, TABLE_LINE_SIZE, file)) return ferror(file) ? fail_to_read(table, path) : 0;
    /* What is left of a row that was cut short could pass for another encoding. */
    if (!strchr(line, '\n'))
        return table_fail(table, PAPI_EINVAL,
                          "%s is cut short or has a line of over %d bytes; make it again with "
                          "papi_import_events",
                          path, TABLE_LINE_SIZE - 2);
    line[strcspn(line, "\r\n")] = '\0';
    return 1;
}

int table_file_open(event_table_t *table, const char *path, const char *header, FILE **file) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (!(*file = fopen(path, "re"))) return fail_to_read(table, path);
    char line[128] = "";
    int result =
        fgets(line, sizeof line, *file) || !ferror(*file) ? PAPI_OK : fail_to_read(table, path);
    if (strcmp(table_trim(line + ascii_prefix(line, byte_order_mark)), header) == 0) return PAPI_OK;
    fclose(*file);
    if (result != PAPI_OK) return result;
    return table_fail(table, PAPI_EINVAL,
                      "%s does not begin with `%s`; make it again with papi_import_events", path,
                      header);
}

int table_file_row(event_table_t *table, const char *path, FILE *file, char line[TABLE_LINE_SIZE]) {
    int result;
    do result = read_line(table, path, file, line);
    while (result > 0 && (*line == '#' || !*line));
    return result;
}

char *table_trim(char *text) {
    static const char spaces[] = " \t\r\n";
    for (size_t end = strlen(text); end > 0 && strchr(spaces, text[end - 1]);) text[--end] = '\0';
    return text + strspn(text, spaces);
}

char *table_row_field(char **rest) {
    char *field = *rest;
    *rest += strcspn(field, "\t");
    if (**rest) *(*rest)++ = '\0';
    return field;
}

bool vendor_flag(const char *flags, const char *key, char *value, size_t size) {
    for (const char *flag = flags; *flag; flag += strspn(flag, " ")) {
        size_t length = strcspn(flag, " "), name = strcspn(flag, " =");
        if (ascii_span_is(flag, name, key)) {
            name += name < length;
            snprintf(value, size, "%.*s", (int)(length - name), flag + name);
            return true;
        }
        flag += length;
    }
    return false;
}
