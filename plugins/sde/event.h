/* An event's id is the address of its counter, with its view in the low bits. */
#ifndef PLUGINS_SDE_EVENT_H
#define PLUGINS_SDE_EVENT_H

#include "sde/tools.h"

#include <papi_plugin.h>

static const struct sde_tools *const sde = &sde_tools_table;

static inline struct sde_counter *counter_of(const papi_event_t *event) {
    return (struct sde_counter *)(uintptr_t)(event->id & -(uint64_t)SDE_COUNTER_ALIGNMENT);
}

static inline unsigned view_of(const papi_event_t *event) {
    return event->id % SDE_COUNTER_ALIGNMENT;
}

static inline bool gives_address(struct sde_shape shape, unsigned view) {
    return shape.form >= SDE_RECORDER && view != SDE_COUNT && !(view & SDE_AS_NUMBER);
}

static inline int kind_of(struct sde_shape shape) {
    return shape.kind == SDE_DELTA   ? PAPI_KIND_COUNTER
           : shape.kind == SDE_LEVEL ? PAPI_KIND_GAUGE
                                     : PAPI_KIND_INTERVAL;
}

static inline int data_type_of(struct sde_shape shape, unsigned view) {
    if (gives_address(shape, view)) return PAPI_DATATYPE_BIT64;
    return shape.is_real && view != SDE_COUNT ? PAPI_DATATYPE_FP64 : PAPI_DATATYPE_INT64;
}

#endif
