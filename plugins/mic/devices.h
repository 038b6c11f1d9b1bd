/* The devices that sysfs and the manifest name, and how each is reached. */
#ifndef PLUGINS_MIC_DEVICES_H
#define PLUGINS_MIC_DEVICES_H

#include "mic/host.h"
#include "mic/transport.h"

#include <pthread.h>

enum { MAX_DEVICES = 32, MAX_DEVICE_NAME = 63, MAX_COMMAND_WORDS = 64, CARD_TEXT_SIZE = 32 };

typedef struct device {
    char name[MAX_DEVICE_NAME + 1];
    char *command[MAX_COMMAND_WORDS + 1];
    struct catalog *_Atomic catalog; /* NULL until it has been listed */

    /* The lock guards the rest; see call.h. */
    pthread_mutex_t lock;
    transport_t transport;
    unsigned connection; /* how many there have been: the number of the present one */
    uint32_t sequence, last_set;
    unsigned char *request, *reply; /* MIC_MAX_FRAME bytes each */
    char loss[REASON_SIZE];         /* why the last connection ended */
} device_t;

extern device_t devices[MAX_DEVICES];
extern size_t device_count;
extern int64_t time_out; /* in nanoseconds */

/* Connects to none. After a failure there is nothing to forget. */
int devices_find(void);
void devices_forget(void);

/* Returns the device that "DEVICE" or "DEVICE:EVENT" names, or NULL. `*event` is then the rest. */
device_t *device_of(const char *name, const char **event);

/* Reads a card's file in sysfs into CARD_TEXT_SIZE bytes. Returns false for any other device. */
bool card_read(const device_t *device, const char *file, char *text);

/* Fails for a card that sysfs shows in any state but `online`. */
int card_require_online(const device_t *device);

#endif
