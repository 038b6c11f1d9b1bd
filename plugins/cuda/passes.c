#include "cuda/passes.h"

#include "cuda/event.h"

/* A trial takes some 3 ms, and a message has room for about this many names. */
enum { MOST_PARTNERS = 16 };

static int count_passes(const papi_host_t *host, const struct chip *chip, const char **names,
                        size_t count, size_t *passes) {
    struct configuration configuration;
    int result = configuration_make(host, chip, names, count, &configuration);
    *passes = configuration.passes;
    configuration_free(&configuration);
    return result;
}

static bool fits(const papi_host_t *host, const struct chip *chip, const char **names,
                 size_t count) {
    size_t passes;
    return count_passes(host, chip, names, count, &passes) == PAPI_OK && passes <= 1;
}

/* The events that were there before fitted, so the one to blame is among the last. */
static int explain(const papi_host_t *host, const struct chip *chip, const char **names,
                   size_t count) {
    size_t blamed = count - 1, passes;
    while (blamed > 0 && !fits(host, chip, names, blamed)) blamed--;
    int result = count_passes(host, chip, &names[blamed], 1, &passes);
    if (result != PAPI_OK) return result;
    if (passes > 1)
        return host->fail(PAPI_EMULPASS,
                          "%s needs %zu passes on a %s by itself, and kernels are never replayed; "
                          "count the sums that it is made of, in several runs",
                          names[blamed], passes, chip->name);
    char partners[PAPI_HUGE_STR_LEN] = "";
    const char *kept[MOST_PARTNERS + 1] = {names[blamed]};
    size_t kept_count = 1;
    for (size_t i = 0; i < blamed && i < MOST_PARTNERS; i++) {
        kept[kept_count] = names[i];
        if (!fits(host, chip, kept, kept_count + 1)) continue;
        size_t length = strlen(partners);
        snprintf(partners + length, sizeof partners - length, "%s%s",
                 kept_count++ > 1 ? ", " : "with ", names[i]);
    }
    return host->fail(PAPI_EMULPASS,
                      "%s needs a second pass beside the set's other events on a %s, and kernels "
                      "are never replayed. It fits %s; count the others in another run, or in a "
                      "set that runs at another time",
                      names[blamed], chip->name, *partners ? partners : "alone");
}

int passes_check(const papi_set_t *set) {
    char(*texts)[METRIC_NAME_SIZE] = calloc(set->count, sizeof *texts);
    if (!texts) return set->host->fail(PAPI_ENOMEM, "out of memory");
    const char *names[set->count];
    int result = PAPI_OK;
    for (int device = 0; device < device_count && result == PAPI_OK; device++) {
        size_t count = 0, passes = 0;
        for (size_t i = 0; i < set->count; i++)
            if (id_of(set->events[i]).device == device)
                names[count++] = metric_name(id_of(set->events[i]), NULL, texts[i]);
        const struct chip *chip = devices[device].chip;
        if (count > 0) result = count_passes(set->host, chip, names, count, &passes);
        if (result == PAPI_OK && passes > 1) result = explain(set->host, chip, names, count);
    }
    free(texts);
    return result;
}
