/* For a plugin with PAPI_CAN_SHARE. Its counting operations are replaced by ones that let users'
 * sets share an open papi_set_t, a session, so the code of the sets need not know of it. Each set
 * still has its own baseline. */
#ifndef CORE_COMPONENTS_SHARED_SESSIONS_H
#define CORE_COMPONENTS_SHARED_SESSIONS_H

#include "components/component.h"

/* Allocates component->sessions, which is freed with free(). Returns false if memory is out. */
bool shared_sessions_install(struct component *component);
void shared_sessions_after_fork(struct shared_sessions *sessions);

#endif
