#include "measure/problems.h"

#include "common/message/message.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PROBLEMS = 100, MESSAGE_SIZE = 3072 };

/* The list only grows, and has no lock: a signal handler that calls exit may have interrupted it.
 */
static const char *line_prefix;
static _Atomic(struct problem *) first, *own = &first; /* those before `own` are a parent's */

void problems_begin(const char *prefix) {
    line_prefix = prefix;
    while (*own) own = &(*own)->next;
}

/* Returns false if another thread was first to put one there. */
static bool append(_Atomic(struct problem *) *link, const char *message) {
    struct problem *added = calloc(1, sizeof *added + strlen(message) + 1), *none = NULL;
    if (added) {
        added->count = 1;
        memcpy(added->message, message, strlen(message) + 1);
        if (!atomic_compare_exchange_strong(link, &none, added)) {
            free(added);
            return false;
        }
    }
    message_print(line_prefix, ": ", message, NULL);
    return true;
}

static void note(const char *message) {
    _Atomic(struct problem *) *link = own;
    for (size_t count = 0;; count++, link = &(*link)->next) {
        if (count == MOST_PROBLEMS) message = "there are more problems, which are not listed";
        if (!*link && append(link, message)) return;
        if (strcmp((*link)->message, message) == 0) break;
    }
    (*link)->count++;
}

void problem(const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    note(message);
}

void problems_visit(void (*visit)(const struct problem *problem, void *context), void *context) {
    for (const struct problem *each = *own; each; each = each->next) visit(each, context);
}
