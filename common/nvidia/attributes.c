#include "common/nvidia/attributes.h"

#include "common/nvidia/driver.h"

#include <stdarg.h>
#include <stdio.h>

static const papi_host_t *host;
static char status[PAPI_HUGE_STR_LEN]; /* "" before the first query */

/* The values of CUdevice_attribute. */
static const int DRIVER_ATTRIBUTES[] = {
    [PAPI_DEV_ATTR__CUDA_UINT_WARP_SIZE] = 10,      [PAPI_DEV_ATTR__CUDA_UINT_SHM_PER_BLK] = 8,
    [PAPI_DEV_ATTR__CUDA_UINT_SHM_PER_SM] = 81,     [PAPI_DEV_ATTR__CUDA_UINT_BLK_DIM_X] = 2,
    [PAPI_DEV_ATTR__CUDA_UINT_BLK_DIM_Y] = 3,       [PAPI_DEV_ATTR__CUDA_UINT_BLK_DIM_Z] = 4,
    [PAPI_DEV_ATTR__CUDA_UINT_GRD_DIM_X] = 5,       [PAPI_DEV_ATTR__CUDA_UINT_GRD_DIM_Y] = 6,
    [PAPI_DEV_ATTR__CUDA_UINT_GRD_DIM_Z] = 7,       [PAPI_DEV_ATTR__CUDA_UINT_THR_PER_BLK] = 1,
    [PAPI_DEV_ATTR__CUDA_UINT_SM_COUNT] = 16,       [PAPI_DEV_ATTR__CUDA_UINT_MULTI_KERNEL] = 31,
    [PAPI_DEV_ATTR__CUDA_UINT_MAP_HOST_MEM] = 19,   [PAPI_DEV_ATTR__CUDA_UINT_MEMCPY_OVERLAP] = 15,
    [PAPI_DEV_ATTR__CUDA_UINT_UNIFIED_ADDR] = 41,   [PAPI_DEV_ATTR__CUDA_UINT_MANAGED_MEM] = 83,
    [PAPI_DEV_ATTR__CUDA_UINT_COMP_CAP_MAJOR] = 75, [PAPI_DEV_ATTR__CUDA_UINT_COMP_CAP_MINOR] = 76,
    [PAPI_DEV_ATTR__CUDA_UINT_BLK_PER_SM] = 106};

void nvidia_attributes_init(const papi_host_t *given) {
    host = given;
    *status = '\0';
    cuda_driver.device_count = 0;
}

__attribute__((format(printf, 2, 3))) static int keep_as_status(int code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(status, sizeof status, format, arguments);
    va_end(arguments);
    return code;
}

static void stay_quiet(__attribute__((unused)) const papi_host_t *given,
                       __attribute__((unused)) const char *format, ...) {}

static const char *real_option(__attribute__((unused)) const papi_host_t *given, const char *key,
                               size_t index) {
    return host->option(host, key, index);
}

/* Having no GPU is an answer and no failure: the count is 0, and the status says why. */
static void find_devices(void) {
    if (*status) return;
    papi_host_t recorder = {.fail = keep_as_status, .log = stay_quiet, .option = real_option};
    if (cuda_driver.device_count > 0 || cuda_driver_start(&recorder) == PAPI_OK)
        strcpy(status, "Device Initialized");
}

int nvidia_type_attribute(int type, PAPI_dev_type_attr_e attribute, void *value) {
    find_devices();
    switch (attribute) {
    case PAPI_DEV_TYPE_ATTR__INT_PAPI_ID: *(int *)value = type; return PAPI_OK;
    case PAPI_DEV_TYPE_ATTR__INT_VENDOR_ID: *(int *)value = 0; return PAPI_OK;
    case PAPI_DEV_TYPE_ATTR__INT_COUNT: *(int *)value = cuda_driver.device_count; return PAPI_OK;
    case PAPI_DEV_TYPE_ATTR__CHAR_NAME: *(const char **)value = "NVIDIA"; return PAPI_OK;
    case PAPI_DEV_TYPE_ATTR__CHAR_STATUS: *(const char **)value = status; return PAPI_OK;
    }
    return host->fail(PAPI_EINVAL, "%d is no PAPI_DEV_TYPE_ATTR__ constant", (int)attribute);
}

int nvidia_device_attribute(__attribute__((unused)) int type, int index, PAPI_dev_attr_e attribute,
                            void *value) {
    find_devices();
    if (index < 0 || index >= cuda_driver.device_count)
        return host->fail(PAPI_EINVAL, "there is no GPU %d; CUDA sees %d", index,
                          cuda_driver.device_count);
    const struct cuda_device *device = &cuda_driver.devices[index];
    if (!*device->uuid)
        return host->fail(PAPI_ESYS, "GPU %d does not answer; see what nvidia-smi says", index);
    if (attribute == PAPI_DEV_ATTR__CUDA_ULONG_UID) {
        *(unsigned long *)value = device->uid;
        return PAPI_OK;
    }
    if (attribute == PAPI_DEV_ATTR__CUDA_CHAR_DEVICE_NAME) {
        *(const char **)value = device->name;
        return PAPI_OK;
    }
    if ((size_t)attribute >= sizeof DRIVER_ATTRIBUTES / sizeof *DRIVER_ATTRIBUTES ||
        !DRIVER_ATTRIBUTES[attribute])
        return host->fail(PAPI_ENOSUPP, "%d is no attribute of an NVIDIA GPU", (int)attribute);
    int error =
        cuda_driver.cuDeviceGetAttribute(value, DRIVER_ATTRIBUTES[attribute], device->handle);
    return error ? host->fail(PAPI_ESYS, "GPU %d: %s", index, cuda_driver_error(error)) : PAPI_OK;
}
