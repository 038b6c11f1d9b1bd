#include "sde/library/counter.h"

#include <pthread.h>
#include <search.h>
#include <sys/queue.h>

struct element {
    uint32_t count, type_id;
    size_t size, key_size;
    const void *bytes;
    TAILQ_ENTRY(element) link;
};

struct counting_set {
    pthread_mutex_t lock;
    void *tree;
    TAILQ_HEAD(, element) elements;
};

static int compare(const void *one, const void *other) {
    const struct element *first = one, *second = other;
    if (first->type_id != second->type_id) return first->type_id < second->type_id ? -1 : 1;
    if (first->key_size != second->key_size) return first->key_size < second->key_size ? -1 : 1;
    return memcmp(first->bytes, second->bytes, first->key_size);
}

static struct counting_set *lock_set(void *handle) {
    struct counting_set *set =
        is_form(handle, SDE_SET) ? ((struct sde_counter *)handle)->set : NULL;
    if (set) pthread_mutex_lock(&set->lock);
    return set;
}

static int unlock_set(struct counting_set *set, int status) {
    pthread_mutex_unlock(&set->lock);
    return status;
}

static struct element *find(struct counting_set *set, size_t key_size, const void *bytes,
                            uint32_t type_id) {
    struct element key = {.type_id = type_id, .key_size = key_size, .bytes = bytes};
    struct element **node = tfind(&key, &set->tree, compare);
    return node ? *node : NULL;
}

int papi_sde_counting_set_insert(void *cset_handle, size_t element_size, size_t hashable_size,
                                 const void *element, uint32_t type_id) {
    struct counting_set *set =
        element && hashable_size <= element_size ? lock_set(cset_handle) : NULL;
    if (!set) return SDE_EINVAL;
    struct element *kept = find(set, hashable_size, element, type_id);
    if (kept) {
        kept->count++;
        return unlock_set(set, SDE_OK);
    }
    if (!(kept = malloc(sizeof *kept + element_size))) return unlock_set(set, SDE_ENOMEM);
    *kept = (struct element){1, type_id, element_size, hashable_size, .bytes = kept + 1};
    memcpy(kept + 1, element, element_size);
    if (!tsearch(kept, &set->tree, compare)) {
        free(kept);
        return unlock_set(set, SDE_ENOMEM);
    }
    TAILQ_INSERT_HEAD(&set->elements, kept, link);
    return unlock_set(set, SDE_OK);
}

int papi_sde_counting_set_remove(void *cset_handle, size_t hashable_size, const void *element,
                                 uint32_t type_id) {
    struct counting_set *set = element ? lock_set(cset_handle) : NULL;
    if (!set) return SDE_EINVAL;
    struct element *kept = find(set, hashable_size, element, type_id);
    int status = kept ? SDE_OK : SDE_EMISC;
    if (kept && --kept->count == 0) {
        tdelete(kept, &set->tree, compare);
        TAILQ_REMOVE(&set->elements, kept, link);
        free(kept);
    }
    return unlock_set(set, status);
}

static void free_list(cset_list_object_t *list) {
    for (cset_list_object_t *next; list; list = next) {
        next = list->next;
        free(list->ptr);
        free(list);
    }
}

/* The list is in the order of insertion. */
bool counting_set_read(struct counting_set *set, uint64_t *bits) {
    cset_list_object_t *list = NULL;
    pthread_mutex_lock(&set->lock);
    const struct element *element = TAILQ_FIRST(&set->elements);
    for (; element; element = TAILQ_NEXT(element, link)) {
        cset_list_object_t *item = malloc(sizeof *item);
        if (!item) break;
        *item = (cset_list_object_t){element->count, element->type_id, element->size,
                                     malloc(element->size + 1), list};
        list = item;
        if (!item->ptr) break;
        memcpy(item->ptr, element->bytes, element->size);
    }
    unlock_set(set, SDE_OK);
    if (element) free_list(list);
    *bits = element ? 0 : (uintptr_t)list;
    return !element;
}

void counting_set_release(struct counting_set *set) {
    pthread_mutex_lock(&set->lock);
    tdestroy(set->tree, free);
    set->tree = NULL;
    TAILQ_INIT(&set->elements);
    unlock_set(set, SDE_OK);
}

int papi_sde_create_counting_set(papi_handle_t handle, const char *cset_name, void **cset_handle) {
    struct sde_counter *counter = papi_sde_get_counter_handle(handle, cset_name);
    if (is_form(counter, SDE_SET)) {
        if (cset_handle) *cset_handle = counter;
        return SDE_OK;
    }
    int status = counter_prepare(handle, cset_name, PAPI_SDE_INSTANT, PAPI_SDE_long_long, &counter);
    if (status != SDE_OK) return status;
    if (!counter->set && (counter->set = calloc(1, sizeof *counter->set)))
        pthread_mutex_init(&counter->set->lock, NULL);
    if (counter->set) counting_set_release(counter->set);
    return counter_publish(counter, SDE_SET, counter->set ? SDE_OK : SDE_ENOMEM, cset_handle);
}
