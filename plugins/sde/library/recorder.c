/* Recorders. Values lie in chunks that double in size and never move, so readers take no lock. */
#include "sde/library/biased_lock.h"
#include "sde/library/counter.h"

#include <stddef.h>
#include <sys/mman.h>

enum { FIRST_CHUNK = 256, LARGEST_VALUE = 1 << 20, HUGE_PAGE = 2 << 20 };

struct recorder {
    struct biased_lock writers;
    _Atomic size_t count;
    char *next, *end; /* the room in the current chunk */
    size_t size;
    compare_fn *compare;
    int type; /* of the values, or -1 if they are no numbers */
    char *chunks[CHUNK_COUNT];
};

#define COMPARISON(name, type)                                                                     \
    int papi_sde_compare_##name(const void *p1, const void *p2) {                                  \
        return (*(const type *)p1 > *(const type *)p2) - (*(const type *)p1 < *(const type *)p2);  \
    }
COMPARISON(long_long, long long)
COMPARISON(int, int)
COMPARISON(double, double)
COMPARISON(float, float)

static int unlock(atomic_bool *held, int status) {
    biased_unlock(held);
    return status;
}

static unsigned chunk_of(size_t position) {
    return 63 - (unsigned)__builtin_clzll(position / FIRST_CHUNK + 1);
}

static size_t chunk_bytes(const struct recorder *recorder, unsigned chunk) {
    return recorder->size * FIRST_CHUNK << chunk;
}

static const char *value_at(const struct recorder *recorder, size_t position) {
    unsigned chunk = chunk_of(position);
    return recorder->chunks[chunk] +
           (position - (((size_t)FIRST_CHUNK << chunk) - FIRST_CHUNK)) * recorder->size;
}

static void *map(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED && size >= HUGE_PAGE) madvise(memory, size, MADV_HUGEPAGE);
    return memory == MAP_FAILED ? NULL : memory;
}

/* ---- Writing ---- */

__attribute__((noinline)) static bool enter_next_chunk(struct recorder *recorder) {
    unsigned chunk = chunk_of(recorder->count);
    if (chunk >= CHUNK_COUNT) return false;
    if (!recorder->chunks[chunk] && !(recorder->chunks[chunk] = map(chunk_bytes(recorder, chunk))))
        return false;
    recorder->next = recorder->chunks[chunk];
    recorder->end = recorder->next + chunk_bytes(recorder, chunk);
    return true;
}

int papi_sde_record(void *record_handle, size_t typesize, const void *value) {
    if (!is_form(record_handle, SDE_RECORDER) || !value) return SDE_EINVAL;
    struct recorder *recorder = ((struct sde_counter *)record_handle)->recorder;
    atomic_bool *held = biased_lock(&recorder->writers);
    if (typesize != recorder->size || typesize == 0) return unlock(held, SDE_EINVAL);
    if (recorder->next == recorder->end && !enter_next_chunk(recorder))
        return unlock(held, SDE_ENOMEM);
    if (typesize == sizeof(long long))
        memcpy(recorder->next, value, sizeof(long long));
    else
        memcpy(recorder->next, value, typesize);
    recorder->next += typesize;
    size_t count = atomic_load_explicit(&recorder->count, memory_order_relaxed);
    atomic_store_explicit(&recorder->count, count + 1, memory_order_release);
    return unlock(held, SDE_OK);
}

static void empty(struct recorder *recorder) {
    recorder->count = 0;
    recorder->next = recorder->end = NULL;
}

int papi_sde_reset_recorder(void *record_handle) {
    if (!is_form(record_handle, SDE_RECORDER)) return SDE_EINVAL;
    struct recorder *recorder = ((struct sde_counter *)record_handle)->recorder;
    atomic_bool *held = biased_lock_once(&recorder->writers);
    empty(recorder);
    return unlock(held, SDE_OK);
}

void recorder_release(struct recorder *recorder) {
    atomic_bool *held = biased_lock_once(&recorder->writers);
    empty(recorder);
    for (unsigned chunk = 0; chunk < CHUNK_COUNT && recorder->chunks[chunk]; chunk++) {
        munmap(recorder->chunks[chunk], chunk_bytes(recorder, chunk));
        recorder->chunks[chunk] = NULL;
    }
    recorder->size = 0;
    unlock(held, SDE_OK);
}

static int number_type(compare_fn *compare, size_t size) {
    if (compare == papi_sde_compare_long_long && size == sizeof(long long))
        return PAPI_SDE_long_long;
    if (compare == papi_sde_compare_int && size == sizeof(int)) return PAPI_SDE_int;
    if (compare == papi_sde_compare_double && size == sizeof(double)) return PAPI_SDE_double;
    return compare == papi_sde_compare_float && size == sizeof(float) ? PAPI_SDE_float : -1;
}

int papi_sde_create_recorder(papi_handle_t handle, const char *event_name, size_t typesize,
                             compare_fn *cmpr_func_ptr, void **record_handle) {
    if (typesize == 0 || typesize > LARGEST_VALUE) return SDE_EINVAL;
    if (cmpr_func_ptr) keep_loaded((const void *)(uintptr_t)cmpr_func_ptr);
    struct sde_counter *counter = papi_sde_get_counter_handle(handle, event_name);
    if (is_form(counter, SDE_RECORDER) && counter->recorder->size == typesize) {
        if (record_handle) *record_handle = counter;
        return SDE_OK;
    }
    int status =
        counter_prepare(handle, event_name, PAPI_SDE_INSTANT, PAPI_SDE_long_long, &counter);
    if (status != SDE_OK) return status;
    if (!counter->recorder) counter->recorder = calloc(1, sizeof *counter->recorder);
    if (counter->recorder) {
        recorder_release(counter->recorder);
        counter->recorder->size = typesize;
        counter->recorder->compare = cmpr_func_ptr;
        counter->recorder->type = number_type(cmpr_func_ptr, typesize);
    }
    return counter_publish(counter, SDE_RECORDER, counter->recorder ? SDE_OK : SDE_ENOMEM,
                           record_handle);
}

/* ---- Reading ---- */

void recorder_shape(const struct recorder *recorder, struct sde_shape *shape) {
    shape->has_order = recorder->compare;
    shape->has_numbers = recorder->type >= 0;
    shape->is_real = recorder->type >= PAPI_SDE_double;
}

/* Hoare's selection. Its bounds hold even if the comparison is no order, as with a NaN. */
static const char *select_value(const char **values, ptrdiff_t count, ptrdiff_t rank,
                                compare_fn *compare) {
    uint64_t random = 1;
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        random = random * 6364136223846793005 + 1442695040888963407;
        const char *pivot = values[low + (ptrdiff_t)(random >> 16) % (high - low + 1)];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (left < high && compare(values[left], pivot) < 0) left++;
            while (right > low && compare(pivot, values[right]) < 0) right--;
            if (left > right) break;
            const char *swapped = values[left];
            values[left++] = values[right];
            values[right--] = swapped;
        }
        if (rank > right && rank < left) break;
        if (rank <= right)
            high = right;
        else
            low = left;
    }
    return values[rank];
}

/* Without malloc, since regions read in a signal handler. */
static const char *quartile(const struct recorder *recorder, size_t count, unsigned quarter) {
    const char **values = map(count * sizeof *values);
    if (!values) return NULL;
    for (size_t i = 0; i < count; i++) values[i] = value_at(recorder, i);
    size_t rank = quarter == 4 ? count - 1 : count * quarter / 4;
    const char *value = select_value(values, (ptrdiff_t)count, (ptrdiff_t)rank, recorder->compare);
    munmap(values, count * sizeof *values);
    return value;
}

bool recorder_read(struct recorder *recorder, unsigned view, uint64_t *bits) {
    size_t count = *bits = recorder->count, size = recorder->size;
    if (view == SDE_COUNT) return true;
    if (count == 0) return !(view & SDE_AS_NUMBER); /* a null pointer */
    if (view != SDE_WHOLE && !recorder->compare) return false;
    const char *value =
        view == SDE_WHOLE ? "" : quartile(recorder, count, view % SDE_AS_NUMBER - SDE_MIN);
    if (!value || (view & SDE_AS_NUMBER && recorder->type < 0)) return false;
    if (view & SDE_AS_NUMBER) {
        *bits = number_bits(value, recorder->type);
        return true;
    }
    char *copy = malloc(view == SDE_WHOLE ? count * size : size);
    for (size_t i = 0; copy && view == SDE_WHOLE && i < count; i++)
        memcpy(copy + i * size, value_at(recorder, i), size);
    if (copy && view != SDE_WHOLE) memcpy(copy, value, size);
    *bits = (uintptr_t)copy;
    return copy;
}
