/* What the pages are made of. They have no script and load nothing. */
#ifndef TOOLS_PAPI_REPORT_HTML_H
#define TOOLS_PAPI_REPORT_HTML_H

#include "papi_report/table.h"

/* Prints a user's text, so that it stays text in an element or a quoted attribute. */
void print_escaped(const char *text);
void print_element(const char *tag, const char *text);

/* The first leaves a <header> open, and the second closes a <main>. */
void begin_page(const char *title);
void end_page(void);

/* Its skipped files and its notes. */
void print_notes(const struct run *run);

/* Says so if the first view has fewer regions. */
void say_if_fewer(const struct view *fewer, const struct view *view);

/* Within a <div class="tabs">, begins a tab, whose <div class="panel"> must follow. */
void print_tab(const char *group, size_t number, const char *label);

/* What a table's rows have besides their numbers. Either function may be NULL. */
struct decoration {
    void (*print_key)(const struct row *row, const void *context);
    const char *picture_heading;
    void (*print_picture)(const struct row *row, const void *context);
    const void *context;
};
/* Each of the view's tables in a tab, and then the footnotes. */
void print_html_tables(const struct view *view, const struct layout *layout,
                       const struct decoration *decoration);

#endif
