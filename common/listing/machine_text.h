/* A machine's description as `key=value` lines: how a device's reaches its host. */
#ifndef COMMON_LISTING_MACHINE_TEXT_H
#define COMMON_LISTING_MACHINE_TEXT_H

#include "common/listing/machine.h"

/* The caller frees the text. */
char *machine_to_text(const machine_t *machine);

/* Unknown keys are passed over, and missing ones give 0 or "". */
machine_t machine_from_text(const char *text);

#endif
