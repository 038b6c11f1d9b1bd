/* The fake plugin with the operations whose presence alone changes what the library does. */
#include "plugins/fake.h"

static int check(const papi_set_t *set);

static int device_type_attribute(int type, PAPI_dev_type_attr_e attribute, void *value) {
    *(int *)value = attribute == PAPI_DEV_TYPE_ATTR__INT_COUNT ? 40 + type : 0;
    return PAPI_OK;
}

static int device_attribute(int type, int device, PAPI_dev_attr_e attribute, void *value) {
    *(int *)value = 100 * type + 10 * device + (attribute != 0);
    return PAPI_OK;
}

#define MORE_OPERATIONS                                                                            \
    .check = check, .device_type_attribute = device_type_attribute,                                \
    .device_attribute = device_attribute
#include "plugins/fake.c" // NOLINT(bugprone-suspicious-include)

static int check(const papi_set_t *set) {
    fake.checks++;
    return check_room(set);
}
