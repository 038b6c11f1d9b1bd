/* Paths and labels with stars, and the texts that take what those matched as $1 to $9. */
#ifndef PLUGINS_FILES_PATTERN_H
#define PLUGINS_FILES_PATTERN_H

#include <limits.h>
#include <regex.h>
#include <stdbool.h>

enum { MOST_PARTS = 9 };

struct parts {
    int count;
    char texts[MOST_PARTS][NAME_MAX + 1];
};

struct pattern {
    char glob[2 * PATH_MAX];
    char source[2 * PATH_MAX + 8 * MOST_PARTS];
    bool is_compiled; /* at the first match, which most patterns never have */
    regex_t expression;
};

int pattern_parts(const char *text);
bool pattern_has_cgroup(const char *text);

/* A star matches any text without a slash, and all else stands for itself, as does all of `prefix`.
 * Returns false, with nothing to free, if the two are longer than a path. */
bool pattern_init(struct pattern *pattern, const char *prefix, const char *text);
void pattern_free(struct pattern *pattern);
/* Appends what the stars matched. */
bool pattern_match(struct pattern *pattern, const char *text, struct parts *parts);

/* 0 if it uses none. */
int template_highest_part(const char *template);
/* Returns false if it had to be cut. */
bool template_fill(const char *template, const struct parts *parts, char *text, size_t size);

#endif
