#include "components/shared_sessions.h"

#include "base/error.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct session {
    papi_set_t set;
    struct session *next;
    size_t users, runners;
    bool is_open;
    bool takes_users; /* not with values of an interval, nor after a failure */
    const papi_event_t *events[];
};

struct shared_sessions {
    papi_plugin_t plugin; /* its own operations */
    pthread_mutex_t mutex;
    int cancel_state;
    struct session *first;
};

/* The state of a user's set. */
struct user {
    struct session *session;
    bool is_running;
    size_t positions[]; /* of its events in the session */
};

static struct shared_sessions *lock(const papi_set_t *set) {
    struct shared_sessions *sessions = ((const struct component *)set->host)->sessions;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&sessions->mutex);
    sessions->cancel_state = cancel_state;
    return sessions;
}

static int unlock(struct shared_sessions *sessions, int result) {
    int cancel_state = sessions->cancel_state;
    pthread_mutex_unlock(&sessions->mutex);
    pthread_setcancelstate(cancel_state, NULL);
    return result;
}

/* ---- Opening and closing ---- */

static bool may_be_shared(const papi_set_t *set) {
    for (size_t i = 0; i < set->count; i++)
        if (set->events[i]->kind >= PAPI_KIND_INTERVAL) return false;
    return true;
}

static bool can_serve(const struct session *session, const papi_set_t *set, size_t *positions) {
    const papi_set_t *shared = &session->set;
    if (!session->takes_users || shared->flags != set->flags || shared->domain != set->domain ||
        shared->thread != set->thread || shared->cpu != set->cpu)
        return false;
    for (size_t i = 0; i < set->count; i++) {
        size_t at = 0;
        while (at < shared->count && shared->events[at] != set->events[i]) at++;
        if (at == shared->count) return false;
        positions[i] = at;
    }
    return true;
}

static void close_session(const struct shared_sessions *sessions, struct session *session) {
    if (session->is_open && sessions->plugin.close) sessions->plugin.close(&session->set);
    session->is_open = session->takes_users = false;
}

/* Their users open another at their next start. Returns whether there was any. */
static bool close_idle_sessions(const struct shared_sessions *sessions) {
    bool has_closed = false;
    for (struct session *session = sessions->first; session; session = session->next) {
        if (!session->is_open || session->runners > 0) continue;
        close_session(sessions, session);
        has_closed = true;
    }
    return has_closed;
}

static int ask_to_open(const struct shared_sessions *sessions, struct session *session,
                       const papi_set_t *set) {
    session->set = *set;
    session->set.events = session->events;
    return sessions->plugin.open ? sessions->plugin.open(&session->set) : PAPI_OK;
}

static int open_session(struct shared_sessions *sessions, const papi_set_t *set,
                        struct user *user) {
    struct session *session = calloc(1, sizeof *session + set->count * sizeof *set->events);
    if (!session) return fail_no_memory();
    for (size_t i = 0; i < set->count; i++) {
        session->events[i] = set->events[i];
        user->positions[i] = i;
    }
    int result = ask_to_open(sessions, session, set);
    if (result != PAPI_OK && close_idle_sessions(sessions))
        result = ask_to_open(sessions, session, set);
    if (result != PAPI_OK) {
        free(session);
        return result;
    }
    session->is_open = true;
    session->takes_users = may_be_shared(set);
    session->next = sessions->first;
    user->session = sessions->first = session;
    return PAPI_OK;
}

static int open_shared(papi_set_t *set) {
    struct user *user = calloc(1, sizeof *user + set->count * sizeof *user->positions);
    if (!user) return fail_no_memory();
    struct shared_sessions *sessions = lock(set);
    user->session = sessions->first;
    while (user->session && !can_serve(user->session, set, user->positions))
        user->session = user->session->next;
    int result = user->session ? PAPI_OK : open_session(sessions, set, user);
    if (result != PAPI_OK) {
        free(user);
        return unlock(sessions, result);
    }
    user->session->users++;
    set->state = user;
    return unlock(sessions, PAPI_OK);
}

static int note_result(struct session *session, int result) {
    if (result != PAPI_OK) session->takes_users = false;
    return result;
}

static int stop_user(const struct shared_sessions *sessions, struct user *user) {
    if (!user->is_running) return PAPI_OK;
    user->is_running = false;
    struct session *session = user->session;
    bool is_forked = session->set.flags & PAPI_SET_FORKED;
    if (--session->runners > 0 || is_forked || !sessions->plugin.stop) return PAPI_OK;
    return note_result(session, sessions->plugin.stop(&session->set));
}

static void close_shared(papi_set_t *set) {
    struct user *user = set->state;
    struct session *session = user->session;
    struct shared_sessions *sessions = lock(set);
    stop_user(sessions, user);
    if (--session->users == 0) {
        close_session(sessions, session);
        struct session **link = &sessions->first;
        while (*link != session) link = &(*link)->next;
        *link = session->next;
        free(session);
    }
    unlock(sessions, PAPI_OK);
    free(user);
}

/* ---- Counting ---- */

static int require_open(const struct session *session) {
    if (session->is_open) return PAPI_OK;
    return failure(PAPI_ECLOST, "another event set has taken the device; start this one again");
}

static int start_shared(papi_set_t *set) {
    struct user *user = set->state;
    struct session *session = user->session;
    struct shared_sessions *sessions = lock(set);
    int result = require_open(session);
    if (result == PAPI_OK && session->runners == 0 && sessions->plugin.start)
        result = note_result(session, sessions->plugin.start(&session->set));
    user->is_running = result == PAPI_OK;
    session->runners += user->is_running;
    return unlock(sessions, result);
}

static int stop_shared(papi_set_t *set) {
    struct shared_sessions *sessions = lock(set);
    return unlock(sessions, stop_user(sessions, set->state));
}

static int read_shared(papi_set_t *set, papi_sample_t *samples) {
    const struct user *user = set->state;
    struct session *session = user->session;
    papi_sample_t all[session->set.count];
    memset(all, 0, sizeof all);
    struct shared_sessions *sessions = lock(set);
    int result = require_open(session);
    if (result == PAPI_OK) result = note_result(session, sessions->plugin.read(&session->set, all));
    for (size_t i = 0; i < set->count; i++) samples[i] = all[user->positions[i]];
    return unlock(sessions, result);
}

static int write_shared(papi_set_t *set, const long long *values) {
    const struct user *user = set->state;
    struct session *session = user->session;
    if (session->set.count != set->count)
        return failure(PAPI_ECNFLCT, "this event set shares the device with a larger one, whose "
                                     "other events a write would set too; write through that set");
    long long ordered[set->count];
    for (size_t i = 0; i < set->count; i++) ordered[user->positions[i]] = values[i];
    struct shared_sessions *sessions = lock(set);
    int result = require_open(session);
    return unlock(sessions,
                  result == PAPI_OK ? sessions->plugin.write(&session->set, ordered) : result);
}

static void begin_shared_interval(papi_set_t *set) {
    struct session *session = ((struct user *)set->state)->session;
    struct shared_sessions *sessions = lock(set);
    if (session->is_open) sessions->plugin.begin_interval(&session->set);
    unlock(sessions, PAPI_OK);
}

bool shared_sessions_install(struct component *component) {
    papi_plugin_t *plugin = &component->plugin;
    component->sessions = malloc(sizeof *component->sessions);
    if (!component->sessions) return false;
    *component->sessions =
        (struct shared_sessions){.plugin = *plugin, .mutex = PTHREAD_MUTEX_INITIALIZER};
    plugin->open = open_shared;
    plugin->extend = NULL;
    plugin->close = close_shared;
    plugin->start = start_shared;
    plugin->stop = stop_shared;
    if (plugin->read) plugin->read = read_shared;
    if (plugin->write) plugin->write = write_shared;
    if (plugin->begin_interval) plugin->begin_interval = begin_shared_interval;
    return true;
}

void shared_sessions_after_fork(struct shared_sessions *sessions) {
    sessions->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    for (struct session *session = sessions->first; session; session = session->next) {
        session->set.flags |= PAPI_SET_FORKED;
        session->takes_users = false;
    }
}
