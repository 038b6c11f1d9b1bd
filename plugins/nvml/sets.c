#include "nvml/sets.h"

#include "nvml/gpm.h"
#include "nvml/quantities.h"

#include <pthread.h>
#include <stdatomic.h>

struct state {
    pthread_mutex_t mutex; /* for the samples: several threads may read one set */
    int cancel_state;
    struct gpm gpm[]; /* by GPU */
};

static struct state *lock(const papi_set_t *set) {
    struct state *state = set->state;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&state->mutex);
    state->cancel_state = cancel_state;
    return state;
}

static void unlock(struct state *state) {
    int cancel_state = state->cancel_state;
    pthread_mutex_unlock(&state->mutex);
    pthread_setcancelstate(cancel_state, NULL);
}

void sets_close(papi_set_t *set) {
    struct state *state = set->state;
    for (int gpu = 0; gpu < gpu_count && !(set->flags & PAPI_SET_FORKED); gpu++)
        gpm_close(&state->gpm[gpu]);
    free(state);
}

int sets_open(papi_set_t *set) {
    struct state *state = calloc(1, sizeof *state + (size_t)gpu_count * sizeof *state->gpm);
    if (!state) return set->host->fail(PAPI_ENOMEM, "out of memory");
    pthread_mutex_init(&state->mutex, NULL);
    set->state = state;
    for (size_t i = 0; i < set->count; i++) {
        int gpu = gpu_of(set->events[i]);
        if (quantity_of(set->events[i])->source != GPM || state->gpm[gpu].first.buffer) continue;
        nvmlReturn_t status = gpm_open(&state->gpm[gpu]);
        if (!status) continue;
        sets_close(set);
        return gpu_fail(set->host, gpu, "GPM", status);
    }
    return PAPI_OK;
}

/* Leaves the GPU that failed in `*gpu`. */
static nvmlReturn_t read_all(const struct quantity *quantity, int *gpu, uint64_t *value) {
    uint64_t sum = 0, count = 0;
    for (*gpu = 0; *gpu < gpu_count; ++*gpu) {
        if (gpus[*gpu].status) continue;
        nvmlReturn_t status = quantity_read(quantity, &gpus[*gpu], value);
        if (status) return status;
        sum += *value;
        count++;
    }
    *value = quantity->over_gpus == MEAN_OF_ALL && count ? (sum + count / 2) / count : sum;
    return NVML_SUCCESS;
}

static bool is_a_gap(nvmlReturn_t status) {
    return status == NVML_ERROR_NO_DATA || status == NVML_ERROR_TIMEOUT ||
           status == NVML_ERROR_NOT_SUPPORTED;
}

static int read_event(const papi_set_t *set, const papi_event_t *event, papi_sample_t *sample) {
    const struct quantity *quantity = quantity_of(event);
    const struct state *state = set->state;
    int gpu = gpu_of(event);
    nvmlReturn_t status;
    if (quantity->source == GPM) {
        double real = 0;
        status = gpm_value(&state->gpm[gpu], quantity->which, &real);
        memcpy(&sample->value, &real, sizeof real);
    } else if (gpu == ALL_GPUS) {
        status = read_all(quantity, &gpu, &sample->value);
    } else {
        status = quantity_read(quantity, &gpus[gpu], &sample->value);
    }
    if (!status) return PAPI_OK;
    if (event->kind == PAPI_KIND_COUNTER || !is_a_gap(status))
        return gpu_fail(set->host, gpu, quantity->name, status);
    *sample = PAPI_SAMPLE_UNAVAILABLE;
    return PAPI_OK;
}

int sets_read(papi_set_t *set, papi_sample_t *samples) {
    struct state *state = lock(set);
    int result = PAPI_OK;
    for (int gpu = 0; gpu < gpu_count && result == PAPI_OK; gpu++) {
        if (!state->gpm[gpu].first.buffer) continue;
        nvmlReturn_t status = gpm_sample(&state->gpm[gpu], &gpus[gpu]);
        if (status) result = gpu_fail(set->host, gpu, "a GPM sample", status);
    }
    for (size_t i = 0; i < set->count && result == PAPI_OK; i++)
        result = read_event(set, set->events[i], &samples[i]);
    unlock(state);
    return result;
}

void sets_begin_interval(papi_set_t *set) {
    struct state *state = lock(set);
    for (int gpu = 0; gpu < gpu_count; gpu++) gpm_begin_interval(&state->gpm[gpu]);
    unlock(state);
}

static int check_limit(const papi_host_t *host, int gpu, long long limit) {
    unsigned lowest = 0, highest = 0;
    nvmlReturn_t status = NVML_CALL(nvmlDeviceGetPowerManagementLimitConstraints, gpus[gpu].handle,
                                    &lowest, &highest);
    if (status) return gpu_fail(host, gpu, "the range of power limits", status);
    if (limit >= lowest && limit <= highest) return PAPI_OK;
    return host->fail(PAPI_EINVAL, "the power limit of GPU %d must be from %u to %u mW, not %lld",
                      gpu, lowest, highest, limit);
}

static int set_limit(const papi_host_t *host, int index, unsigned limit) {
    struct gpu *gpu = &gpus[index];
    unsigned before = 0, none = 0;
    nvmlReturn_t status = NVML_CALL(nvmlDeviceGetPowerManagementLimit, gpu->handle, &before);
    if (!status && before == limit) return PAPI_OK;
    if (!status) status = NVML_CALL(nvmlDeviceSetPowerManagementLimit, gpu->handle, limit);
    if (status == NVML_ERROR_NO_PERMISSION)
        return host->fail(PAPI_EPERM, "only root may set the power limit of GPU %d", index);
    if (status) return gpu_fail(host, index, "setting the power limit", status);
    atomic_compare_exchange_strong(&gpu->limit_to_restore, &none, before);
    return PAPI_OK;
}

int sets_write(papi_set_t *set, const long long *values) {
    bool has_limit = false;
    int result = PAPI_OK;
    for (size_t i = 0; i < set->count && result == PAPI_OK; i++) {
        if (quantity_of(set->events[i])->source != POWER_LIMIT) continue;
        has_limit = true;
        result = check_limit(set->host, gpu_of(set->events[i]), values[i]);
    }
    if (!has_limit)
        return set->host->fail(PAPI_ENOSUPP, "only power_management_limit can be written");
    for (size_t i = 0; i < set->count && result == PAPI_OK; i++)
        if (quantity_of(set->events[i])->source == POWER_LIMIT)
            result = set_limit(set->host, gpu_of(set->events[i]), (unsigned)values[i]);
    return result;
}
