#include "problems.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_PROBLEMS = 100, MESSAGE_SIZE = 3072 };

static pthread_mutex_t lock;
static const char *line_prefix;
static struct problem *first, **own = &first; /* those before `own` are a parent process's */

void problems_begin(const char *prefix) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    line_prefix = prefix;
    while (*own) own = &(*own)->next;
}

static void note(const char *message, size_t most) {
    struct problem **link = own;
    size_t count = 0;
    for (; *link && strcmp((*link)->message, message) != 0; link = &(*link)->next) count++;
    if (*link) {
        (*link)->count++;
    } else if (count < most) {
        dprintf(STDERR_FILENO, "%s: %s\n", line_prefix, message);
        struct problem *added = calloc(1, sizeof *added + strlen(message) + 1);
        if (!added) return;
        added->count = 1;
        memcpy(added->message, message, strlen(message) + 1);
        *link = added;
    } else {
        note("there are more problems, which are not listed", most + 1);
    }
}

void problem(const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&lock);
    note(message, MOST_PROBLEMS);
    pthread_mutex_unlock(&lock);
}

void problems_visit(void (*visit)(const struct problem *problem, void *context), void *context) {
    pthread_mutex_lock(&lock);
    for (const struct problem *each = *own; each; each = each->next) visit(each, context);
    pthread_mutex_unlock(&lock);
}
