/* Who may take a set from one state to another. "Locked" means under the library's lock.
 *
 *   From                      To        Who
 *   CLOSED, STOPPED           CHANGING  an edit or a start, to open or extend it; locked
 *   CHANGING                  STOPPED   the same call; or CLOSED, if the plugin refuses to open
 *   STOPPED                   RUNNING   a start on the opener's thread
 *   RUNNING                   STOPPED   a stop on the opener's thread; or FAILED, if it fails
 *   RUNNING                   STOPPING  a stop on another thread, or the opener's end: whichever
 *                                       wins set_claim_stop
 *   STOPPING                  STOPPED   the winner; or FAILED, if the counts are lost
 *   RUNNING, STOPPING         FAILED    a fork, in the child
 *   FAILED, STOPPED, RUNNING  CHANGING  an edit, a start, the opener's end or shutdown, to close
 *                                       it; locked, and it then waits for the visitors
 *   CHANGING                  CLOSED    the same call, which may have given the lock up meanwhile
 *
 * So a stop never closes a set, and a reader needs no more than a visit. */
#ifndef CORE_SETS_STATE_H
#define CORE_SETS_STATE_H

#include "sets/set.h"

static inline bool set_is_running(const struct set *set) { return set->state >= SET_RUNNING; }
static inline bool set_is_usable(const struct set *set) { return set->state >= SET_STOPPED; }

static inline bool set_was_opened_here(const struct set *set) {
    return set->opener == this_thread && this_thread;
}

/* A visit keeps a running set open, and its thread from being cancelled. Safe in a signal
 * handler. The opener needs none: the set cannot end under it. */
struct visit {
    bool counted;
    int cancel_state;
    const struct set *outer; /* the set of the visit that a signal interrupted */
};

struct visit set_begin_visit(struct set *set);
void set_end_visit(struct set *set, struct visit visit);
/* Whether the caller is a signal handler that interrupted a visit of this set. */
bool set_is_visited_here(const struct set *set);
void set_await_visitors(const struct set *set);

/* Takes a running set to SET_STOPPING, and returns false if it is not running. If another thread is
 * stopping it, waits for the outcome. */
bool set_claim_stop(struct set *set);

/* Marks a running set as stopped without its counts. `reason` is a literal. */
void set_lose(struct set *set, const char *reason);

/* Waits while an ending thread closes the set. Needs the library's lock, and gives it up then. */
void set_await_close(const struct set *set);

#endif
