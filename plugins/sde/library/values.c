/* Reading and writing events, for the plugin. */
#include "sde/library/counter.h"

#include <math.h>
#include <sched.h>

/* The event whose callback this thread is in, which may unregister it. */
static FAST_THREAD_LOCAL const struct sde_counter *being_read;

static bool is_real(int type) { return type >= PAPI_SDE_double; }

static uint64_t bits_of(double real) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static double real_of(uint64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

uint64_t number_bits(const void *address, int type) {
    if (type == PAPI_SDE_int) return (uint64_t) * (const volatile int *)address;
    if (type == PAPI_SDE_float) return bits_of(*(const volatile float *)address);
    return *(const volatile uint64_t *)address;
}

uint64_t source_bits(papi_sde_fptr_t callback, void *address, int type) {
    union {
        long long whole;
        int small;
        float single;
    } result = {0};
    if (callback) result.whole = callback(address);
    return number_bits(callback ? &result : address, type);
}

void counter_go_on_from(struct sde_counter *counter, uint64_t bits) {
    if (counter->mode & PAPI_SDE_INSTANT) return;
    uint64_t carried = counter->carried;
    counter->carried =
        is_real(counter->type) ? bits_of(real_of(carried) - real_of(bits)) : carried - bits;
}

static struct sde_shape shape_at(const struct sde_counter *counter, int depth) {
    enum sde_form form = counter->form;
    struct sde_shape shape = {.form = form != SDE_NONE ? form : counter->last_form};
    if (shape.form == SDE_NONE) return shape;
    shape.kind = counter->mode & PAPI_SDE_INSTANT ? SDE_LEVEL : SDE_DELTA;
    shape.is_real = is_real(counter->type);
    if (shape.form == SDE_RECORDER) recorder_shape(counter->recorder, &shape);
    if (shape.form != SDE_GROUP) return shape;
    bool has[SDE_MIXED + 1] = {0};
    shape.is_real = false;
    for (const struct member *member = counter->members; member && depth < DEEPEST_GROUP;
         member = member->next) {
        struct sde_shape inner = shape_at(member->counter, depth + 1);
        has[inner.kind] = true;
        shape.is_real |= inner.is_real;
    }
    bool is_mixed = has[SDE_MIXED] ||
                    (has[SDE_DELTA] && (has[SDE_LEVEL] || counter->operation != PAPI_SDE_SUM));
    shape.kind = is_mixed ? SDE_MIXED : has[SDE_LEVEL] ? SDE_LEVEL : SDE_DELTA;
    return shape;
}

static struct sde_shape shape_of(const struct sde_counter *counter) { return shape_at(counter, 0); }

/* ---- Reading ---- */

static bool read_source(struct sde_counter *counter, enum sde_form form, unsigned view,
                        uint64_t *bits) {
    if (form == SDE_RECORDER) return recorder_read(counter->recorder, view, bits);
    if (form == SDE_SET) return counting_set_read(counter->set, bits);
    if ((form != SDE_VARIABLE && form != SDE_CALLBACK) ||
        (!counter->address && !counter->callback)) {
        *bits = counter->last;
        return counter->last_form == SDE_NONE || !(counter->mode & PAPI_SDE_INSTANT);
    }
    uint64_t earlier = counter->unwrapped;
    uint64_t value = source_bits(counter->callback, counter->address, counter->type);
    if (counter->type == PAPI_SDE_int && !(counter->mode & PAPI_SDE_INSTANT))
        counter->unwrapped = value = earlier + (uint64_t)(int32_t)(value - earlier);
    *bits = is_real(counter->type) ? bits_of(real_of(value) + real_of(counter->carried))
                                   : value + counter->carried;
    return true;
}

static bool read_created(const struct sde_counter *counter, uint64_t *total) {
    if (counter->form != SDE_CREATED || counter->mode & PAPI_SDE_INSTANT) return false;
    *total = (uint64_t)increments_sum(counter) + counter->carried;
    return true;
}

static bool read_single(struct sde_counter *counter, unsigned view, uint64_t *bits) {
    if (counter->form == SDE_CREATED) {
        *bits = (uint64_t)increments_sum(counter) + counter->carried;
        return true;
    }
    const struct sde_counter *outer = being_read;
    counter->readers++;
    being_read = counter;
    bool has_value = read_source(counter, counter->form, view, bits);
    being_read = outer;
    counter->readers--;
    return has_value;
}

/* A long double holds both a long long and a double. Returns NAN for no value. */
static long double read_member(struct sde_counter *counter, const struct sde_request *request,
                               int depth) {
    uint64_t bits;
    if (counter->last_form > SDE_GROUP || depth > DEEPEST_GROUP) return NAN;
    if (counter->last_form != SDE_GROUP) {
        if (!read_single(counter, SDE_WHOLE, &bits)) return NAN;
        long double value =
            is_real(counter->type) ? (long double)real_of(bits) : (long double)(long long)bits;
        bool grows = request->growth && !(counter->mode & PAPI_SDE_INSTANT);
        return grows ? request->growth(counter, value, request->context) : value;
    }
    long double result = NAN;
    for (const struct member *member = counter->members; member; member = member->next) {
        long double value = read_member(member->counter, request, depth + 1);
        if (isnan(value)) continue;
        if (!isnan(result) && counter->operation == PAPI_SDE_SUM)
            result += value;
        else if (isnan(result) || (counter->operation == PAPI_SDE_MAX) == (value > result))
            result = value;
    }
    return result;
}

bool counter_read(struct sde_counter *counter, const struct sde_request *request, uint64_t *bits) {
    if (counter->last_form != SDE_GROUP) return read_single(counter, request->view, bits);
    long double value = read_member(counter, request, 0);
    if (shape_of(counter).is_real) {
        *bits = bits_of((double)value);
        return !isnan(value);
    }
    bool fits = value >= -0x1p63L && value < 0x1p63L;
    *bits = fits ? (uint64_t)(long long)value : 0;
    return fits;
}

/* Only a set's own read would have touched the variable at this moment. */
void counter_keep_last(struct sde_counter *counter) {
    uint64_t bits;
    enum sde_form form = counter->form;
    bool is_due =
        form == SDE_CREATED || (counter->sets > 0 && form < SDE_CREATED && being_read != counter);
    if (is_due && read_single(counter, SDE_WHOLE, &bits)) counter->last = bits;
}

void counter_await_readers(const struct sde_counter *counter) {
    while (counter->readers > (being_read == counter)) sched_yield();
}

/* ---- The rest of the plugin's needs ---- */

static bool write_counter(struct sde_counter *counter, uint64_t bits) {
    counter->readers++;
    enum sde_form form = counter->form;
    bool is_variable = form == SDE_VARIABLE && counter->address && counter->mode & PAPI_SDE_RW;
    if (is_variable && counter->type == PAPI_SDE_int)
        *(volatile int *)counter->address = (int)bits;
    else if (is_variable && counter->type == PAPI_SDE_float)
        *(volatile float *)counter->address = (float)real_of(bits);
    else if (is_variable)
        *(volatile uint64_t *)counter->address = bits;
    if (form == SDE_CREATED) counter->carried = bits - (uint64_t)increments_sum(counter);
    counter->readers--;
    return is_variable || form == SDE_CREATED;
}

static void use_at(struct sde_counter *counter, int sets, int depth) {
    counter->sets += sets;
    /* Members that join later would upset a count, so theirs only rises. */
    for (const struct member *member = counter->members;
         member && sets > 0 && depth < DEEPEST_GROUP; member = member->next)
        if (member->counter->sets < INT16_MAX) use_at(member->counter, sets, depth + 1);
}

static void use(struct sde_counter *counter, int sets) { use_at(counter, sets, 0); }
static const char *name_of(const struct sde_counter *counter) { return counter->name; }
static const char *description_of(const struct sde_counter *counter) {
    return counter->description;
}

const struct sde_tools sde_tools_table = {.version = SDE_TOOLS_VERSION,
                                          .find = registry_find,
                                          .visit = registry_visit,
                                          .on_change = registry_on_change,
                                          .name = name_of,
                                          .description = description_of,
                                          .shape = shape_of,
                                          .use = use,
                                          .read = counter_read,
                                          .read_created = read_created,
                                          .write = write_counter,
                                          .watch = increments_watch};
