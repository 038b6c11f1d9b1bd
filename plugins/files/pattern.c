#include "files/pattern.h"

#include "common/ascii.h"

#include <stdio.h>
#include <string.h>

int pattern_parts(const char *text) {
    int count = 0;
    for (; *text; text++) count += *text == '*';
    return count;
}

bool pattern_has_cgroup(const char *text) { return ascii_after(text, "$cgroup/"); }

static char *put_escaped(char *end, char letter, const char *specials) {
    if (strchr(specials, letter)) *end++ = '\\';
    *end++ = letter;
    return end;
}

bool pattern_init(struct pattern *pattern, const char *prefix, const char *text) {
    static const char PART[] = "([^/]*)";
    char whole[PATH_MAX];
    if (snprintf(whole, sizeof whole, "%s%s", prefix, text) >= (int)sizeof whole) return false;
    char *glob_end = pattern->glob, *end = stpcpy(pattern->source, "^");
    for (const char *at = whole, *stars_from = whole + strlen(prefix); *at; at++) {
        if (*at == '/' && at[1] == '/') continue;
        bool is_star = *at == '*' && at >= stars_from;
        glob_end = put_escaped(glob_end, *at, is_star ? "" : "*?[]{}\\");
        end = is_star ? stpcpy(end, PART) : put_escaped(end, *at, "*?[{()|+.^$\\");
    }
    *glob_end = '\0';
    memcpy(end, "$", sizeof "$");
    pattern->is_compiled = false;
    return true;
}

void pattern_free(struct pattern *pattern) {
    if (pattern->is_compiled) regfree(&pattern->expression);
}

bool pattern_match(struct pattern *pattern, const char *text, struct parts *parts) {
    if (!pattern->is_compiled) {
        locale_t before = ascii_locale_begin();
        pattern->is_compiled = regcomp(&pattern->expression, pattern->source, REG_EXTENDED) == 0;
        ascii_locale_end(before);
    }
    if (!pattern->is_compiled) return false;
    regmatch_t matches[MOST_PARTS + 1];
    if (regexec(&pattern->expression, text, MOST_PARTS + 1, matches, 0) != 0) return false;
    for (size_t i = 1; i <= pattern->expression.re_nsub; i++)
        snprintf(parts->texts[parts->count++], sizeof *parts->texts, "%.*s",
                 matches[i].rm_eo - matches[i].rm_so, text + matches[i].rm_so);
    return true;
}

static int part_at(const char *at) {
    return at[0] == '$' && at[1] >= '1' && at[1] <= '9' ? at[1] - '0' : 0;
}

int template_highest_part(const char *template) {
    int highest = 0;
    for (; *template; template ++)
        if (part_at(template) > highest) highest = part_at(template);
    return highest;
}

bool template_fill(const char *template, const struct parts *parts, char *text, size_t size) {
    size_t length = 0;
    *text = '\0';
    for (const char *at = template; *at && length < size; at++) {
        int part = part_at(at);
        length +=
            (size_t)(part ? snprintf(text + length, size - length, "%s", parts->texts[part - 1])
                          : snprintf(text + length, size - length, "%c", *at));
        at += part > 0;
    }
    return length < size;
}
