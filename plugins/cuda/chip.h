/* What CUPTI knows of a kind of chip. None of this needs a GPU. */
#ifndef PLUGINS_CUDA_CHIP_H
#define PLUGINS_CUDA_CHIP_H

#include "cuda/libraries.h"

enum { METRIC_NAME_SIZE = 320 };

/* Such as dram__bytes_read. CUPTI takes it only with a form, such as ".sum.per_second". */
struct metric {
    const char *name;
    CUpti_MetricType type;
};

struct chip {
    char name[PAPI_MIN_STR_LEN];
    /* From chip_load on: */
    CUpti_Profiler_Host_Object *object;
    size_t metric_count;
    struct metric *metrics; /* by name, whatever the letter case */
    struct forms {
        size_t count;
        const char **suffixes;
    } forms[CUPTI_METRIC_TYPE__COUNT];
    struct arena *arena;
};

/* Finds CUPTI's spelling of a chip's name. If there is none, it writes the known ones. */
bool chip_is_known(const char *name, struct chip *chip, char *known, size_t size);

/* These need the library's lock. Loading again does nothing. */
int chip_load(const papi_host_t *host, struct chip *chip);
void chip_unload(struct chip *chip);
/* Each returns NULL, or -1, if there is none. */
const struct metric *chip_metric(const struct chip *chip, const char *name);
int chip_form(const struct chip *chip, const struct metric *metric, const char *suffix);
/* Takes a name with its form. The texts last until the next call. */
void chip_describe(const struct chip *chip, const char *name, const char **description,
                   const char **unit);

/* How to program the counters for some metrics, and the object that computes those from them. */
struct configuration {
    CUpti_Profiler_Host_Object *evaluator;
    uint8_t *image;
    size_t size, passes;
};

/* Free it after a failure too. */
int configuration_make(const papi_host_t *host, const struct chip *chip, const char **names,
                       size_t count, struct configuration *configuration);
void configuration_free(struct configuration *configuration);

#endif
