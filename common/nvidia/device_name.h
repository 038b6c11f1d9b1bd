/* The value of `:device=` in an event's name. */
#ifndef COMMON_NVIDIA_DEVICE_NAME_H
#define COMMON_NVIDIA_DEVICE_NAME_H

#include "common/ascii.h"

#include <stdlib.h>
#include <string.h>

enum { NVIDIA_UUID_SIZE = 96, NVIDIA_NO_DEVICE = -1, NVIDIA_SEVERAL_DEVICES = -2 };

/* Takes a number or, as CUDA_VISIBLE_DEVICES does, a UUID or enough of its beginning. Returns the
 * device's position, or one of the two codes. */
static inline int nvidia_device_named(const char *text, int count,
                                      const char *(*uuid_of)(int device)) {
    size_t length = strlen(text);
    if (length > 0 && strspn(text, "0123456789") == length) {
        long number = strtol(text, NULL, 10);
        return number < count ? (int)number : NVIDIA_NO_DEVICE;
    }
    int found = NVIDIA_NO_DEVICE;
    for (int device = 0; device < count && length > strlen("GPU-"); device++)
        if (ascii_after(uuid_of(device), text))
            found = found == NVIDIA_NO_DEVICE ? device : NVIDIA_SEVERAL_DEVICES;
    return found;
}

#endif
