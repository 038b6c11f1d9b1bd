/* Events that are sums of a chip's metrics: PAPI's presets, and floating-point operations. */
#ifndef PLUGINS_CUDA_PRESETS_H
#define PLUGINS_CUDA_PRESETS_H

#include "cuda/chip.h"

struct preset {
    const char *name, *description, *note;
    /* The chip must have the first. The others count where it has them. */
    struct preset_term {
        int weight;
        const char *metric;
    } terms[7];
    bool needs_ampere;
};

/* Ends with a name of NULL. */
extern const struct preset presets[];

const struct preset *preset_named(const char *name);
bool chip_has_preset(const struct chip *chip, const struct preset *preset);

/* `qualifiers` is appended to the name of each term. */
int preset_emit(const struct preset *preset, const struct chip *chip, const char *name,
                const char *qualifiers, papi_emit_fn *emit, void *sink);

#endif
