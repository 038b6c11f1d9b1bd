#include "cuda/names.h"

#include "cuda/context.h"
#include "cuda/event.h"
#include "cuda/presets.h"

static const struct {
    const char *stat, *submetric; /* the defaults */
    const char *choices;
} TYPES[] = {
    [CUPTI_METRIC_TYPE_COUNTER] = {"sum", "",
                                   "sum, avg, min or max over the units. The metric may end in "
                                   ".per_second, .per_cycle_X, .pct_of_peak_sustained_X or "
                                   ".peak_sustained_X, where X is active or elapsed"},
    [CUPTI_METRIC_TYPE_RATIO] = {"pct", "", "pct, ratio or max_rate"},
    [CUPTI_METRIC_TYPE_THROUGHPUT] = {"avg", ".pct_of_peak_sustained_elapsed",
                                      "avg, sum, min or max over the units. The metric may end in "
                                      ".pct_of_peak_sustained_elapsed, the default, or "
                                      ".pct_of_peak_sustained_active"}};

struct request {
    const char *name;
    char text[PAPI_HUGE_STR_LEN]; /* what comes before the first colon, and then the values */
    const char *stat, *device;
    bool wants_real;
};

/* ---- One event ---- */

/* The sum and the mean over units add up over time. The rest belongs to an interval. */
static int kind_of(const struct metric *metric, const char *suffix) {
    if (metric->type != CUPTI_METRIC_TYPE_COUNTER) return PAPI_KIND_INTERVAL;
    if (strcmp(suffix, ".max") == 0) return PAPI_KIND_MAXIMUM;
    if (strcmp(suffix, ".min") == 0) return PAPI_KIND_MINIMUM;
    const char *rest = ascii_after(suffix, ".sum");
    if (!rest) rest = ascii_after(suffix, ".avg");
    bool adds_up = rest && (!*rest || strcmp(rest, ".peak_sustained_active") == 0 ||
                            strcmp(rest, ".peak_sustained_elapsed") == 0);
    return adds_up ? PAPI_KIND_COUNTER : PAPI_KIND_INTERVAL;
}

/* These are relative to the start of a range, and each read begins a range. */
static bool is_timestamp(const struct metric *metric) {
    return strcmp(metric->name, "gpu__time_start") == 0 ||
           strcmp(metric->name, "gpu__time_end") == 0;
}

static int emit_metric(const char *name, union event_id id, bool is_real, papi_emit_fn *emit,
                       void *sink) {
    const struct chip *chip = devices[id.device].chip;
    const struct metric *metric = &chip->metrics[id.metric];
    char full[METRIC_NAME_SIZE];
    papi_event_t event = {.name = name,
                          .id = id.bits,
                          .kind = kind_of(metric, chip->forms[metric->type].suffixes[id.form]),
                          .data_type = is_real ? PAPI_DATATYPE_FP64 : PAPI_DATATYPE_INT64,
                          .device = device_uuid(id.device)};
    chip_describe(chip, metric_name(id, NULL, full), &event.description, &event.units);
    return emit(sink, &event);
}

static int papi_form(const struct chip *chip, const struct metric *metric, const char *stat,
                     const char *submetric) {
    char suffix[2 * PAPI_HUGE_STR_LEN];
    snprintf(suffix, sizeof suffix, ".%s%s", stat ? stat : TYPES[metric->type].stat,
             *submetric ? submetric : TYPES[metric->type].submetric);
    return chip_form(chip, metric, suffix);
}

/* ---- Listing ---- */

static int load_chips(const papi_host_t *host) {
    int result = PAPI_OK;
    for (int i = 0; i < device_count && result == PAPI_OK; i++)
        if (devices[i].chip) result = chip_load(host, devices[i].chip);
    return result;
}

/* Some metrics have dots in their own names. `*suffix` is what follows the metric. */
static const struct metric *find_metric(const struct chip *chip, const char *text,
                                        const char **suffix) {
    char name[PAPI_HUGE_STR_LEN];
    snprintf(name, sizeof name, "%s", text);
    for (char *end = name + strlen(name); end; end = strrchr(name, '.')) {
        *end = '\0';
        *suffix = text + (end - name);
        const struct metric *metric = chip_metric(chip, name);
        if (metric) return metric;
    }
    return NULL;
}

static bool device_has(int device, const char *text) {
    const struct chip *chip = devices[device].chip;
    const struct preset *preset = preset_named(text);
    const char *suffix;
    return chip && (preset ? chip_has_preset(chip, preset) : !!find_metric(chip, text, &suffix));
}

/* Returns device_count if none has it. */
static int first_device_with(const char *text) {
    int device = 0;
    while (device < device_count && !device_has(device, text)) device++;
    return device;
}

static int list_device(int device, papi_emit_fn *emit, void *sink) {
    const struct chip *chip = devices[device].chip;
    int result = PAPI_OK;
    for (const struct preset *preset = presets; preset->name && result == PAPI_OK; preset++)
        if (first_device_with(preset->name) == device)
            result = preset_emit(preset, chip, preset->name, "", emit, sink);
    for (size_t i = 0; i < chip->metric_count && result == PAPI_OK; i++) {
        const struct metric *metric = &chip->metrics[i];
        int form = papi_form(chip, metric, NULL, "");
        if (form < 0 || is_timestamp(metric) || first_device_with(metric->name) != device) continue;
        union event_id id = {.metric = (uint32_t)i,
                             .form = (uint16_t)form,
                             .device = (uint8_t)device,
                             .has_default_device = true};
        result = emit_metric(metric->name, id, false, emit, sink);
    }
    return result;
}

static int list_qualifiers(const char *parent, papi_emit_fn *emit, void *sink) {
    int first = first_device_with(parent), result = PAPI_OK;
    if (first == device_count) return PAPI_OK;
    char name[PAPI_HUGE_STR_LEN], text[PAPI_HUGE_STR_LEN] = "GPUs that have it:";
    const struct metric *metric = chip_metric(devices[first].chip, parent);
    if (metric) {
        snprintf(name, sizeof name, "%s:stat=%s", parent, TYPES[metric->type].stat);
        result =
            emit(sink, &(papi_event_t){.name = name, .description = TYPES[metric->type].choices});
    }
    for (int device = first; device < device_count; device++)
        if (device_has(device, parent))
            sprintf(text + strlen(text), "%s %d", device == first ? "" : ",", device);
    snprintf(name, sizeof name, "%s:device=%d", parent, first);
    return result ? result : emit(sink, &(papi_event_t){.name = name, .description = text});
}

int names_list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
               void *sink) {
    int result = load_chips(host);
    if (parent) return result ? result : list_qualifiers(parent->name, emit, sink);
    for (int device = 0; device < device_count && result == PAPI_OK; device++)
        if (devices[device].chip) result = list_device(device, emit, sink);
    return result;
}

/* ---- Describing ---- */

static int parse(const papi_host_t *host, struct request *request) {
    char *rest = request->text;
    strsep(&rest, ":");
    if (first_device_with(request->text) == device_count && !preset_named(request->text))
        return PAPI_ENOEVNT;
    for (const char *word; (word = strsep(&rest, ":"));) {
        const char *stat = ascii_after(word, "stat="), *device = ascii_after(word, "device=");
        if (stat && !request->stat)
            request->stat = stat;
        else if (device && !request->device)
            request->device = device;
        else if (ascii_equal(word, "fp64"))
            request->wants_real = true;
        else
            return host->fail(PAPI_ENOEVNT,
                              "%s: \":%s\" is unknown or repeated; the qualifiers are :stat=, "
                              ":device= and :fp64",
                              request->name, word);
    }
    return PAPI_OK;
}

/* A rank that has chosen its GPU means that one. */
static int choose_device(const papi_host_t *host, const struct request *request, int *device) {
    struct context current;
    if (request->device)
        *device = nvidia_device_named(request->device, device_count, device_uuid);
    else if (context_current(&current))
        *device = current.device;
    else
        *device = first_device_with(request->text) % device_count;
    if (*device < 0)
        return host->fail(PAPI_ENOEVNT,
                          "%s \"%s\"; cuda takes a UUID or a number from 0 to %d, in the order of "
                          "CUDA_VISIBLE_DEVICES",
                          *device == NVIDIA_NO_DEVICE ? "there is no GPU"
                                                      : "several GPUs' UUIDs begin with",
                          request->device, device_count - 1);
    if (!devices[*device].chip)
        return host->fail(PAPI_ENOEVNT, "GPU %d cannot count: %s", *device,
                          devices[*device].obstacle);
    if (device_has(*device, request->text)) return PAPI_OK;
    return host->fail(PAPI_ENOEVNT, "GPU %d, a %s, has no counter for %s", *device,
                      devices[*device].chip->name, request->text);
}

static int describe_metric(const papi_host_t *host, const struct request *request, int device,
                           papi_emit_fn *emit, void *sink) {
    const struct chip *chip = devices[device].chip;
    const char *suffix;
    const struct metric *metric = find_metric(chip, request->text, &suffix);
    if (is_timestamp(metric))
        return host->fail(PAPI_ENOEVNT, "%s is a timestamp; count gpu__time_duration",
                          metric->name);
    int form = request->stat ? -1 : chip_form(chip, metric, suffix);
    /* PAPI 7.0 and 7.1 have Nsight's spelling with a device, and give integers for that too. */
    bool is_nsights = form >= 0 && !request->device;
    bool is_whole =
        ascii_equal(suffix, ".sum") || ascii_equal(suffix, ".min") || ascii_equal(suffix, ".max");
    if (form < 0) form = papi_form(chip, metric, request->stat, suffix);
    if (form < 0)
        return host->fail(PAPI_ENOEVNT, "%s is no form of %s, whose stat, given once, is %s",
                          request->name, metric->name, TYPES[metric->type].choices);
    union event_id id = {.metric = (uint32_t)(metric - chip->metrics),
                         .form = (uint16_t)form,
                         .device = (uint8_t)device,
                         .has_default_device = !request->device};
    return emit_metric(request->name, id, request->wants_real || (is_nsights && !is_whole), emit,
                       sink);
}

int names_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink) {
    struct request request = {.name = name};
    snprintf(request.text, sizeof request.text, "%s", name);
    int device = 0, result = load_chips(host);
    if (result == PAPI_OK) result = parse(host, &request);
    if (result == PAPI_OK) result = choose_device(host, &request, &device);
    if (result != PAPI_OK) return result;
    const struct preset *preset = preset_named(request.text);
    if (!preset) return describe_metric(host, &request, device, emit, sink);
    if (request.wants_real || (request.stat && !ascii_equal(request.stat, "sum")))
        return host->fail(PAPI_ENOEVNT, "%s is a sum, and takes only :device=", preset->name);
    char qualifier[PAPI_MIN_STR_LEN] = "";
    if (request.device) snprintf(qualifier, sizeof qualifier, ":device=%d", device);
    return preset_emit(preset, devices[device].chip, name, qualifier, emit, sink);
}
