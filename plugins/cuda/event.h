/* An event is a form of a metric on a device, and its id holds all three. */
#ifndef PLUGINS_CUDA_EVENT_H
#define PLUGINS_CUDA_EVENT_H

#include "cuda/devices.h"

#include <stdio.h>

union event_id {
    uint64_t bits;
    struct {
        uint32_t metric; /* its position in the chip's */
        uint16_t form;
        uint8_t device;
        bool has_default_device;
    };
};

static inline union event_id id_of(const papi_event_t *event) {
    return (union event_id){.bits = event->id};
}

/* Writes CUPTI's name for it, with its own form if `suffix` is NULL. */
static inline char *metric_name(union event_id id, const char *suffix,
                                char name[METRIC_NAME_SIZE]) {
    const struct chip *chip = devices[id.device].chip;
    const struct metric *metric = &chip->metrics[id.metric];
    snprintf(name, METRIC_NAME_SIZE, "%s%s", metric->name,
             suffix ? suffix : chip->forms[metric->type].suffixes[id.form]);
    return name;
}

#endif
