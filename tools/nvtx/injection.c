/* The library that NVTX loads from NVTX_INJECTION64_PATH. The few types of its stable interface are
 * declared here, so that this is built without NVIDIA's headers. */
#include "nvtx/ranges.h"

#include <locale.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { EXPORTS_OF_CALLBACKS = 1, MODULE_CORE = 1, MODULE_DOMAINS = 5 };
enum { MESSAGE_BYTES = 1, MESSAGE_WIDE = 2, MESSAGE_REGISTERED = 3 };

struct attributes {
    uint16_t version, size;
    uint32_t category, color_type, color, payload_type, reserved;
    uint64_t payload;
    int32_t message_type;
    const void *message;
};

typedef void (*function_t)(void);

struct callback_exports {
    size_t size;
    int (*get_table)(int module, function_t ***slots, unsigned *count);
};

/* ---- Texts ---- */

#define UNNAMED "(unnamed)"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *kept_texts;
static locale_t utf8;

static int compare(const void *one, const void *other) { return strcmp(one, other); }

/* Returns one lasting address for each text, which serves as its handle. */
static const char *keep(const char *text) {
    if (!text) return NULL;
    char *copy = strdup(text);
    pthread_mutex_lock(&lock);
    char **node = copy ? tsearch(copy, &kept_texts, compare) : NULL;
    const char *kept = node ? *node : NULL;
    pthread_mutex_unlock(&lock);
    if (kept != copy) free(copy);
    return kept;
}

static const char *keep_wide(const wchar_t *text) {
    if (!text) return NULL;
    size_t size = 4 * wcslen(text) + 1;
    char *bytes = malloc(size);
    locale_t before = uselocale(utf8);
    const char *kept = bytes && wcstombs(bytes, text, size) < size ? keep(bytes) : NULL;
    uselocale(before);
    free(bytes);
    return kept;
}

static const char *or_unnamed(const char *text) { return text && *text ? text : UNNAMED; }

static const char *message_of(const struct attributes *attributes) {
    if (!attributes || attributes->size < sizeof *attributes) return UNNAMED;
    int type = attributes->message_type;
    if (type == MESSAGE_WIDE) return or_unnamed(keep_wide(attributes->message));
    return or_unnamed(type == MESSAGE_BYTES || type == MESSAGE_REGISTERED ? attributes->message
                                                                          : NULL);
}

/* ---- NVTX's calls ---- */

static uint64_t start_in(domain_t domain, const struct attributes *attributes) {
    return range_start(domain, message_of(attributes));
}

static int push_in(domain_t domain, const struct attributes *attributes) {
    return range_push(domain, message_of(attributes));
}

static void end_in(domain_t domain, uint64_t id) {
    (void)domain;
    range_end(id);
}

static const char *register_bytes(domain_t domain, const char *text) {
    (void)domain;
    return keep(text);
}

static const char *register_wide(domain_t domain, const wchar_t *text) {
    (void)domain;
    return keep_wide(text);
}

static uint64_t start(const struct attributes *attributes) { return start_in(NULL, attributes); }
static uint64_t start_bytes(const char *text) { return range_start(NULL, or_unnamed(text)); }
static uint64_t start_wide(const wchar_t *text) { return start_bytes(keep_wide(text)); }
static int push(const struct attributes *attributes) { return push_in(NULL, attributes); }
static int push_bytes(const char *text) { return range_push(NULL, or_unnamed(text)); }
static int push_wide(const wchar_t *text) { return push_bytes(keep_wide(text)); }
static int pop(void) { return range_pop(NULL); }

#define AT(id, function) [id] = (function_t)(function)

/* By NVTX's ids. It makes the calls that are left out do nothing. */
static const function_t core_calls[] = {AT(4, start),      AT(5, start_bytes), AT(6, start_wide),
                                        AT(7, range_end),  AT(8, push),        AT(9, push_bytes),
                                        AT(10, push_wide), AT(11, pop)};
static const function_t domain_calls[] = {
    AT(2, start_in),        AT(3, end_in),         AT(4, push_in), AT(5, range_pop),
    AT(10, register_bytes), AT(11, register_wide), AT(12, keep),   AT(13, keep_wide)};

static int install(const struct callback_exports *exports, int module, const function_t *calls,
                   size_t count) {
    function_t **slots;
    unsigned slot_count;
    if (!exports->get_table(module, &slots, &slot_count)) return 0;
    for (size_t id = 0; id < count && id < slot_count; id++)
        if (calls[id] && slots[id]) *slots[id] = calls[id];
    return 1;
}

static void prepare(void) {
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    ranges_prepare();
}

/* Each library of a program that uses NVTX calls this for its own tables. */
__attribute__((visibility("default"))) int
InitializeInjectionNvtx2(const void *(*get_exports)(uint32_t));

int InitializeInjectionNvtx2(const void *(*get_exports)(uint32_t)) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    const struct callback_exports *exports = get_exports(EXPORTS_OF_CALLBACKS);
    if (!exports) return 0;
    install(exports, MODULE_DOMAINS, domain_calls, sizeof domain_calls / sizeof *domain_calls);
    return install(exports, MODULE_CORE, core_calls, sizeof core_calls / sizeof *core_calls);
}
