/* The Fortran calls that describe the process and the machine. */
#include "compat/fortran/binding.h"

#include "base/error.h"

#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

SUBROUTINE(get_dmem_info, GET_DMEM_INFO, long long *values, int *check) {
    PAPI_dmem_info_t info;
    _Static_assert(sizeof info == PAPIF_DMEM_MAXVAL * sizeof *values, "one element for each field");
    *check = PAPI_get_dmem_info(&info);
    if (*check == PAPI_OK) memcpy(values, &info, sizeof info);
}

SUBROUTINE(get_exe_info, GET_EXE_INFO, char *path, char *name, long long *text_start,
           long long *text_end, long long *data_start, long long *data_end, long long *bss_start,
           long long *bss_end, int *check, string_length path_length, string_length name_length) {
    PAPI_option_t option;
    *check = PAPI_get_opt(PAPI_EXEINFO, &option);
    if (*check != PAPI_OK) return;
    const PAPI_address_map_t *map = &option.exe_info->address_info;
    *text_start = (intptr_t)map->text_start;
    *text_end = (intptr_t)map->text_end;
    *data_start = (intptr_t)map->data_start;
    *data_end = (intptr_t)map->data_end;
    *bss_start = (intptr_t)map->bss_start;
    *bss_end = (intptr_t)map->bss_end;
    *check = name_to_fortran(map->name, name, name_length);
    if (*check == PAPI_OK) *check = name_to_fortran(option.exe_info->fullname, path, path_length);
}

/* It has no return code: a failure gives zeros and blanks. */
SUBROUTINE(get_hardware_info, GET_HARDWARE_INFO, int *ncpu, int *nnodes, int *totalcpus,
           int *vendor, char *vendor_name, int *model, char *model_name, float *revision,
           float *mhz, string_length vendor_length, string_length model_length) {
    const PAPI_hw_info_t unknown = {0}, *info = PAPI_get_hardware_info();
    if (!info) info = &unknown;
    *ncpu = info->ncpu;
    *nnodes = info->nnodes;
    *totalcpus = info->totalcpus;
    *vendor = info->vendor;
    *model = info->model;
    *revision = info->revision;
    *mhz = (float)info->cpu_max_mhz;
    text_to_fortran(info->vendor_string, vendor_name, vendor_length);
    text_to_fortran(info->model_string, model_name, model_length);
}

/* A handle does not fit an INTEGER, so Fortran holds the device type's PAPI_DEV_TYPE_ID__*. */
static void *_Atomic handles[PAPI_DEV_TYPE_ID__MAX_NUM];

/* C's calls refuse the null handle that an unknown type gives. */
static void *handle_of(int type) {
    return type >= 0 && type < PAPI_DEV_TYPE_ID__MAX_NUM ? handles[type] : NULL;
}

SUBROUTINE(enum_dev_type, ENUM_DEV_TYPE, const int *filter, int *type, int *check) {
    void *handle = NULL;
    *check = PAPI_enum_dev_type(*filter, &handle);
    if (*check == PAPI_OK)
        *check = PAPI_get_dev_type_attr(handle, PAPI_DEV_TYPE_ATTR__INT_PAPI_ID, type);
    if (*check == PAPI_OK) handles[*type] = handle;
}

/* Room for an attribute of any type. */
union attribute {
    const char *text;
    int number;
    unsigned long id;
};

static void give_attribute(union attribute attribute, bool is_text, int *number, char *text,
                           string_length length) {
    if (is_text)
        text_to_fortran(attribute.text ? attribute.text : "", text, length);
    else
        *number = attribute.number;
}

SUBROUTINE(get_dev_type_attr, GET_DEV_TYPE_ATTR, const int *type, const int *which, int *number,
           char *text, int *check, string_length length) {
    union attribute value = {0};
    bool is_text =
        *which == PAPI_DEV_TYPE_ATTR__CHAR_NAME || *which == PAPI_DEV_TYPE_ATTR__CHAR_STATUS;
    *check = PAPI_get_dev_type_attr(handle_of(*type), (PAPI_dev_type_attr_e)*which, &value);
    if (*check == PAPI_OK) give_attribute(value, is_text, number, text, length);
}

SUBROUTINE(get_dev_attr, GET_DEV_ATTR, const int *type, const int *device, const int *which,
           int *number, char *text, int *check, string_length length) {
    union attribute value = {0};
    bool is_text = *which == PAPI_DEV_ATTR__CPU_CHAR_NAME ||
                   *which == PAPI_DEV_ATTR__CUDA_CHAR_DEVICE_NAME ||
                   *which == PAPI_DEV_ATTR__ROCM_CHAR_DEVICE_NAME;
    *check = PAPI_get_dev_attr(handle_of(*type), *device, (PAPI_dev_attr_e)*which, &value);
    if (*check == PAPI_OK) give_attribute(value, is_text, number, text, length);
}
