#include "measure/problems.h"

#include "common/message/message.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PROBLEMS = 100, MESSAGE_SIZE = 3072 };

/* The list only grows, and has no lock, since a signal handler may have interrupted it. */
static const char *line_prefix;
static _Atomic(struct problem *) first;

/* Nor can a handler allocate. Pages that are never used take no memory. */
static struct slot {
    atomic_bool is_taken;
    _Alignas(struct problem) char problem[sizeof(struct problem) + MESSAGE_SIZE];
} slots[2 * MOST_PROBLEMS]; /* with some for threads that race */

void problems_begin(const char *prefix) {
    line_prefix = prefix;
    for (struct problem *each = first; each; each = each->next)
        ((struct slot *)((char *)each - offsetof(struct slot, problem)))->is_taken = false;
    first = NULL;
}

/* Returns false if another thread was first to put one there, or has the last slot. */
static bool append(_Atomic(struct problem *) *link, const char *message) {
    struct slot *slot = slots, *end = slots + sizeof slots / sizeof *slots;
    while (slot < end && atomic_exchange(&slot->is_taken, true)) slot++;
    if (slot == end) return false;
    struct problem *added = (struct problem *)slot->problem, *none = NULL;
    added->next = NULL;
    added->count = 1;
    memcpy(added->message, message, strlen(message) + 1);
    if (!atomic_compare_exchange_strong(link, &none, added)) {
        slot->is_taken = false;
        return false;
    }
    message_print(line_prefix, ": ", message, NULL);
    return true;
}

static void note(const char *message) {
    _Atomic(struct problem *) *link = &first;
    for (size_t count = 0;; count++, link = &(*link)->next) {
        if (count == MOST_PROBLEMS) message = "there are more problems, which are not listed";
        if (!*link && (append(link, message) || !*link)) return;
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
    for (const struct problem *each = first; each; each = each->next) visit(each, context);
}
