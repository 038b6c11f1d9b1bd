/* The libraries and the names of their events. Nothing here is ever freed, so every handle stays
 * safe to use. */
#include "common/ascii.h"
#include "sde/library/counter.h"

#include <dlfcn.h>
#include <pthread.h>
#include <search.h>
#include <stddef.h>

int _sde_be_verbose, _sde_debug;

struct library {
    struct library *next;
    char name[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct library *libraries;
static struct sde_counter *first, **end = &first;
static void *by_name;
static void (*notify)(const void *context);
static const void *notified;

static void take_lock(void) { pthread_mutex_lock(&lock); }
static void give_lock(void) { pthread_mutex_unlock(&lock); }

static int give_lock_after(int status) {
    if (status == SDE_OK && notify) notify(notified);
    give_lock();
    return status;
}

static void prepare(void) {
    const char *debug = getenv("PAPI_DEBUG");
    _sde_be_verbose = getenv("PAPI_VERBOSE") != NULL;
    _sde_debug = debug && ascii_contains(debug, "sde");
    pthread_atfork(take_lock, give_lock, give_lock);
}

papi_handle_t papi_sde_init(const char *name_of_library) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    if (!name_of_library) return NULL;
    take_lock();
    struct library *library = libraries;
    while (library && strcmp(library->name, name_of_library) != 0) library = library->next;
    size_t size = strlen(name_of_library) + 1;
    if (!library && (library = malloc(sizeof *library + size))) {
        memcpy(library->name, name_of_library, size);
        library->next = libraries;
        libraries = library;
    }
    give_lock();
    return library;
}

void keep_loaded(const void *address) {
    Dl_info object;
    if (!dladdr(address, &object)) return;
    void *handle = dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    if (handle)
        dlclose(handle);
    else
        dlerror(); /* the program itself, whose own next dlerror must not be ours */
}

/* ---- Names ---- */

static int compare_names(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

static struct sde_counter *find_exactly(const char *name) {
    char **node = tfind(&name, &by_name, compare_names);
    return node ? (struct sde_counter *)(void *)(*node - offsetof(struct sde_counter, name)) : NULL;
}

static struct sde_counter *make(const char *name) {
    size_t size = strlen(name) + 1;
    struct sde_counter *counter;
    if (posix_memalign((void **)&counter, SDE_COUNTER_ALIGNMENT, sizeof *counter + size) != 0)
        return NULL;
    memset(counter, 0, sizeof *counter);
    counter->name = memcpy(counter + 1, name, size);
    if (!tsearch(&counter->name, &by_name, compare_names)) {
        free(counter);
        return NULL;
    }
    *end = counter;
    end = &counter->next;
    return counter;
}

static struct sde_counter *find_in_any_case(const char *name) {
    struct sde_counter *counter = find_exactly(name);
    if (counter) return counter;
    for (counter = first; counter; counter = counter->next)
        if (counter->library && ascii_equal(counter->name, name)) break;
    return counter;
}

struct sde_counter *registry_find(const char *name, bool makes) {
    take_lock();
    struct sde_counter *counter = find_in_any_case(name);
    if (!counter && makes) counter = make(name);
    give_lock();
    return counter;
}

int registry_visit(sde_visit_fn *visit, void *context) {
    int status = 0;
    take_lock();
    for (struct sde_counter *counter = first; counter && status == 0; counter = counter->next)
        if (counter->form != SDE_NONE) status = visit(counter, context);
    give_lock();
    return status;
}

void registry_on_change(void (*new_notify)(const void *context), const void *context) {
    take_lock();
    notify = new_notify;
    notified = context;
    give_lock();
}

/* With the lock. */
static int find_own(const struct library *library, const char *event, bool makes,
                    struct sde_counter **counter) {
    char name[SDE_LONGEST_NAME + 1];
    if (!library || !event ||
        snprintf(name, sizeof name, "%s::%s", library->name, event) >= (int)sizeof name) {
        SDE_ERROR("an event needs a library's handle, and a name of %d bytes at most",
                  SDE_LONGEST_NAME);
        return SDE_EINVAL;
    }
    if (!(*counter = find_exactly(name)) && makes) *counter = make(name);
    if (*counter && makes) (*counter)->library = library;
    return *counter ? SDE_OK : makes ? SDE_ENOMEM : SDE_EINVAL;
}

void *papi_sde_get_counter_handle(papi_handle_t handle, const char *event_name) {
    struct sde_counter *counter;
    take_lock();
    bool is_registered =
        find_own(handle, event_name, false, &counter) == SDE_OK && counter->form != SDE_NONE;
    give_lock();
    return is_registered ? counter : NULL;
}

/* A listing may hold the earlier description. */
int papi_sde_describe_counter(papi_handle_t handle, const char *event_name,
                              const char *event_description) {
    struct sde_counter *counter;
    take_lock();
    int status = event_description ? find_own(handle, event_name, true, &counter) : SDE_EINVAL;
    if (status == SDE_OK &&
        (!counter->description || strcmp(counter->description, event_description) != 0)) {
        char *copy = strdup(event_description);
        if (copy) counter->description = copy;
        status = copy ? SDE_OK : SDE_ENOMEM;
    }
    return give_lock_after(status);
}

/* ---- Registering ---- */

int counter_prepare(papi_handle_t library, const char *name, int mode, int type,
                    struct sde_counter **counter) {
    if (type < PAPI_SDE_long_long || type > PAPI_SDE_float) return SDE_EINVAL;
    take_lock();
    int status = find_own(library, name, true, counter);
    if (status == SDE_OK && (*counter)->form != SDE_NONE) {
        SDE_ERROR("%s is registered already", (*counter)->name);
        status = SDE_EINVAL;
    }
    if (status != SDE_OK) return give_lock_after(status);
    bool goes_on = (*counter)->type == type && !((mode | (*counter)->mode) & PAPI_SDE_INSTANT);
    (*counter)->carried = goes_on ? (*counter)->last : 0;
    (*counter)->mode = mode;
    (*counter)->type = type;
    return SDE_OK;
}

int counter_publish(struct sde_counter *counter, enum sde_form form, int status, void **handle) {
    if (status == SDE_OK) counter->form = counter->last_form = form;
    if (status == SDE_OK && handle) *handle = counter;
    return give_lock_after(status);
}

static int register_source(papi_handle_t library, const char *name, int mode, int type,
                           papi_sde_fptr_t callback, void *address) {
    keep_loaded(address);
    if (callback) keep_loaded((const void *)(uintptr_t)callback);
    /* Libraries register again at each of their initialisations, and the latest counts. */
    const struct sde_counter *earlier = papi_sde_get_counter_handle(library, name);
    if (earlier && earlier->address == address && earlier->callback == callback &&
        earlier->mode == mode && earlier->type == type)
        return SDE_OK;
    if (earlier) papi_sde_unregister_counter(library, name);
    /* A variable may have kept its value since an earlier registration, or have been cleared. */
    struct sde_counter *counter;
    take_lock();
    bool is_again = find_own(library, name, false, &counter) == SDE_OK &&
                    counter->last_form != SDE_NONE && counter->sets > 0;
    give_lock();
    uint64_t raw = is_again && (callback || address) ? source_bits(callback, address, type) : 0;
    int status = counter_prepare(library, name, mode, type, &counter);
    if (status != SDE_OK) return status;
    counter->callback = callback;
    counter->address = address;
    counter->unwrapped = 0;
    if (is_again) counter_go_on_from(counter, raw);
    return counter_publish(counter, callback ? SDE_CALLBACK : SDE_VARIABLE, SDE_OK, NULL);
}

int papi_sde_register_counter(papi_handle_t handle, const char *event_name, int cntr_mode,
                              int cntr_type, void *counter) {
    return register_source(handle, event_name, cntr_mode, cntr_type, NULL, counter);
}

int papi_sde_register_counter_cb(papi_handle_t handle, const char *event_name, int cntr_mode,
                                 int cntr_type, papi_sde_fptr_t callback, void *param) {
    return register_source(handle, event_name, cntr_mode, cntr_type, callback,
                           callback ? param : NULL);
}

/* ---- Groups ---- */

/* Whether `group` is the counter or lies in it, or groups nest too deep to tell. */
static bool reaches(const struct sde_counter *counter, const struct sde_counter *group, int depth) {
    if (counter == group || depth == DEEPEST_GROUP) return true;
    for (const struct member *member = counter->members; member; member = member->next)
        if (reaches(member->counter, group, depth + 1)) return true;
    return false;
}

static int add_member(struct sde_counter *group, struct sde_counter *counter, unsigned operation) {
    bool is_number = counter->form != SDE_NONE && counter->form <= SDE_GROUP;
    bool is_other =
        group->form != SDE_NONE && (group->form != SDE_GROUP || group->operation != operation);
    if (!is_number || is_other || operation > PAPI_SDE_MIN || reaches(counter, group, 1)) {
        SDE_ERROR("%s cannot be a member of %s", counter->name, group->name);
        return SDE_EINVAL;
    }
    if (group->form == SDE_NONE) group->members = NULL;
    for (const struct member *member = group->members; member; member = member->next)
        if (member->counter == counter) return SDE_OK;
    struct member *member = malloc(sizeof *member);
    if (!member) return SDE_ENOMEM;
    *member = (struct member){counter, group->members};
    group->operation = operation;
    group->members = member;
    group->form = group->last_form = SDE_GROUP;
    return SDE_OK;
}

int papi_sde_add_counter_to_group(papi_handle_t handle, const char *event_name,
                                  const char *group_name, uint32_t group_flags) {
    struct sde_counter *counter, *group;
    take_lock();
    int status = find_own(handle, event_name, false, &counter);
    if (status == SDE_OK) status = find_own(handle, group_name, true, &group);
    return give_lock_after(status == SDE_OK ? add_member(group, counter, group_flags) : status);
}

/* ---- Unregistering ---- */

static void unregister(struct sde_counter *counter) {
    counter_keep_last(counter);
    take_lock();
    enum sde_form form = atomic_exchange(&counter->form, SDE_NONE);
    give_lock_after(SDE_OK);
    counter_await_readers(counter);
    take_lock();
    if (form == SDE_RECORDER && counter->form == SDE_NONE) recorder_release(counter->recorder);
    if (form == SDE_SET && counter->form == SDE_NONE) counting_set_release(counter->set);
    give_lock();
}

int papi_sde_unregister_counter(void *handle, const char *event_name) {
    struct sde_counter *counter = papi_sde_get_counter_handle(handle, event_name);
    if (counter) unregister(counter);
    return counter ? SDE_OK : SDE_EINVAL;
}

int papi_sde_shutdown(papi_handle_t handle) {
    if (!handle) return SDE_EINVAL;
    take_lock();
    for (struct sde_counter *counter = first; counter; counter = counter->next) {
        if (counter->library != handle || counter->form == SDE_NONE) continue;
        give_lock();
        unregister(counter);
        take_lock();
    }
    give_lock();
    return SDE_OK;
}
