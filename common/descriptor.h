/* A descriptor that is kept between calls. The program may close it, as daemons close all of
 * theirs, and its number may then be another file's. All of this is safe in a signal handler.
 */
#ifndef COMMON_DESCRIPTOR_H
#define COMMON_DESCRIPTOR_H

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

struct kept_descriptor {
    int number; /* -1 for none */
    int mark;
    dev_t device;
    ino_t inode;
};

/* The mark tells this opening of a file from another. It is the signal for O_ASYNC, which is never
 * set here. Marks go round, from a start that differs between plugins. */
static inline struct kept_descriptor descriptor_keep(int number) {
    static atomic_uint turn;
    struct stat file = {0};
    if (number < 0) return (struct kept_descriptor){.number = -1};
    fstat(number, &file);
    fcntl(number, F_SETSIG, (int)(1 + (turn++ + (uintptr_t)&turn / 4096) % (NSIG - 1)));
    return (struct kept_descriptor){number, fcntl(number, F_GETSIG), file.st_dev, file.st_ino};
}

/* Whether the number still leads to the same file. */
static inline bool descriptor_is_intact(const struct kept_descriptor *kept) {
    struct stat file;
    return kept->number >= 0 && fstat(kept->number, &file) == 0 && file.st_dev == kept->device &&
           file.st_ino == kept->inode;
}

/* Leaves alone what another has opened under that number, even if it is the same file. */
static inline void descriptor_close(struct kept_descriptor *kept) {
    if (descriptor_is_intact(kept) && fcntl(kept->number, F_GETSIG) == kept->mark)
        close(kept->number);
    kept->number = -1;
}

#endif
