/* --help and the man page. */
#include <string.h>

#include "common/command/internal.h"
#include "common/command/text.h"

enum { HELP_COLUMN = 26 };

void print_help(const tool_t *tool) {
    printf("Usage: %s [OPTION]...%s%s\n\n", tool->name, tool->operands ? " " : "",
           tool->operands ? tool->operands : "");
    print_filled(stdout, tool->description, 0);
    puts("\nOptions:");
    const option_t *option;
    for (size_t i = 0; (option = option_at(tool, i)); i++) {
        int column = option->letter ? printf("  -%c%s", option->letter, option->name ? ", " : "")
                                    : printf("      ");
        if (option->name) column += printf("--%s", option->name);
        if (option->argument) column += printf(option->implied ? "[=%s]" : " %s", option->argument);
        if (column >= HELP_COLUMN - 1) putchar('\n'), column = 0;
        printf("%*s", HELP_COLUMN - column, "");
        print_filled(stdout, option->help, HELP_COLUMN);
    }
    printf("\nSee also: man %s\n", tool->name);
}

/* Keeps roff from taking text for a request, and from turning - and ' into typographic marks. */
static void print_roff(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    for (; *text && *text != '\n'; text++) {
        switch (*text) {
        case '\\': fputs("\\e", stdout); break;
        case '-': fputs("\\-", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        default: putchar(*text);
        }
    }
    fputs(after, stdout);
}

static void print_paragraphs(const char *text) {
    bool verbatim = false, after_heading = true;
    while (text && *text) {
        size_t length = strcspn(text, "\n");
        bool indented = *text == ' ';
        bool heading = !indented && strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ ") == length;
        if (verbatim && !indented) puts(".fi");
        if (!heading && !after_heading && !(verbatim && indented)) puts(".PP");
        if (indented && !verbatim) puts(".nf");
        if (length) print_roff(heading ? ".SH " : "\\&", text, "\n");
        verbatim = indented;
        if (length) after_heading = heading;
        text += length + (text[length] != '\0');
    }
    if (verbatim) puts(".fi");
}

void print_manual(const tool_t *tool) {
    printf(".TH %s 1 \"\" \"Papillon %s\" \"Papillon Manual\"\n.nh\n.ad l\n.SH NAME\n%s",
           tool->name, papillon_version(), tool->name);
    print_roff(" \\- ", tool->summary, "\n");
    printf(".SH SYNOPSIS\n.B %s\n[\\fIOPTION\\fR]...", tool->name);
    if (tool->operands) print_roff(" \\fI", tool->operands, "\\fR");
    puts("\n.SH DESCRIPTION");
    print_paragraphs(tool->description);
    puts(".SH OPTIONS");
    const option_t *option;
    for (size_t i = 0; (option = option_at(tool, i)); i++) {
        puts(".TP");
        if (option->letter) printf("\\fB\\-%c\\fR%s", option->letter, option->name ? ", " : "");
        if (option->name) print_roff("\\fB\\-\\-", option->name, "\\fR");
        if (option->argument)
            print_roff(option->implied ? "[=\\fI" : " \\fI", option->argument,
                       option->implied ? "\\fR]" : "\\fR");
        print_roff("\n\\&", option->help, "\n");
    }
    print_paragraphs(tool->manual);
    if (!tool->manual || !strstr(tool->manual, "EXIT STATUS\n"))
        printf(".SH EXIT STATUS\n0 on success, and %d after any failure.\n",
               tool->failure_status ? tool->failure_status : 1);
}
