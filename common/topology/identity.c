#include "common/topology/identity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define SET_TEXT(field, ...) snprintf(field, sizeof(field), __VA_ARGS__)

struct name {
    int code;
    const char *text;
};

static const struct name ARM_IMPLEMENTERS[] = {
    {0x41, "ARM"},       {0x42, "BROADCOM"},  {0x43, "CAVIUM"}, {0x46, "FUJITSU"},
    {0x48, "HISILICON"}, {0x4e, "NVIDIA"},    {0x50, "APM"},    {0x51, "QUALCOMM"},
    {0x61, "APPLE"},     {0x6d, "MICROSOFT"}, {0xc0, "AMPERE"}};

/* The implementer, then three digits for the part. */
static const struct name ARM_PARTS[] = {
    {0x41d03, "ARM Cortex A53"},   {0x41d05, "ARM Cortex A55"},  {0x41d07, "ARM Cortex A57"},
    {0x41d08, "ARM Cortex A72"},   {0x41d0b, "ARM Cortex A76"},  {0x41d41, "ARM Cortex A78"},
    {0x41d0c, "ARM Neoverse N1"},  {0x41d49, "ARM Neoverse N2"}, {0x41d8e, "ARM Neoverse N3"},
    {0x41d40, "ARM Neoverse V1"},  {0x41d4f, "ARM Neoverse V2"}, {0x41d84, "ARM Neoverse V3"},
    {0x430af, "Cavium ThunderX2"}, {0x46001, "Fujitsu A64FX"},   {0x48d01, "HiSilicon Kunpeng 920"},
    {0xc0ac3, "AmpereOne"}};

static const char *name_of(int code, const struct name *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (names[i].code == code) return names[i].text;
    return NULL;
}

/* The rest of the first line that is `key`, blanks and a colon; "" if there is none. */
static const char *value_of(const char *cpuinfo, const char *key) {
    for (const char *line = cpuinfo; *line; line = strchrnul(line, '\n'), line += *line != '\0') {
        if (strncmp(line, key, strlen(key)) != 0) continue;
        const char *colon = line + strlen(key) + strspn(line + strlen(key), " \t");
        if (*colon == ':') return colon + 1 + strspn(colon + 1, " \t");
    }
    return "";
}

static int number_of(const char *cpuinfo, const char *key) {
    return (int)strtol(value_of(cpuinfo, key), NULL, 0);
}

static void copy_value(const char *cpuinfo, const char *key, char text[PAPI_MAX_STR_LEN]) {
    const char *value = value_of(cpuinfo, key);
    if (!*value) value = "unknown";
    snprintf(text, PAPI_MAX_STR_LEN, "%.*s", (int)strcspn(value, "\n"), value);
}

static void identify_arm(const char *cpuinfo, PAPI_hw_info_t *info) {
    info->vendor = number_of(cpuinfo, "CPU implementer");
    info->cpuid_family = number_of(cpuinfo, "CPU architecture");
    info->cpuid_model = number_of(cpuinfo, "CPU part");
    info->cpuid_stepping = number_of(cpuinfo, "CPU variant");
    info->revision = (float)number_of(cpuinfo, "CPU revision");
    const char *maker = name_of(info->vendor, ARM_IMPLEMENTERS, COUNT(ARM_IMPLEMENTERS));
    const char *part =
        name_of((info->vendor & 0xff) << 12 | info->cpuid_model, ARM_PARTS, COUNT(ARM_PARTS));
    SET_TEXT(info->vendor_string, "ARM_%s", maker ? maker : "UNKNOWN");
    if (part)
        SET_TEXT(info->model_string, "%s", part);
    else
        SET_TEXT(info->model_string, "Arm implementer 0x%02x part 0x%03x", info->vendor,
                 info->cpuid_model);
}

static void identify_other(const char *cpuinfo, PAPI_hw_info_t *info) {
    copy_value(cpuinfo, "vendor_id", info->vendor_string);
    copy_value(cpuinfo, "model name", info->model_string);
    if (strcmp(info->vendor_string, "GenuineIntel") == 0) info->vendor = PAPI_VENDOR_INTEL;
    if (strcmp(info->vendor_string, "AuthenticAMD") == 0) info->vendor = PAPI_VENDOR_AMD;
    info->cpuid_family = number_of(cpuinfo, "cpu family");
    info->cpuid_model = number_of(cpuinfo, "model");
    info->cpuid_stepping = number_of(cpuinfo, "stepping");
    info->revision = (float)info->cpuid_stepping;
}

void identify_cpu(const char *cpuinfo, PAPI_hw_info_t *info) {
    (*value_of(cpuinfo, "CPU implementer") ? identify_arm : identify_other)(cpuinfo, info);
    info->model = info->cpuid_model;
}

#ifdef __x86_64__

void identify_hypervisor(PAPI_hw_info_t *info) {
    unsigned eax, ebx, ecx, edx, signature[3];
    __cpuid(1, eax, ebx, ecx, edx);
    info->virtualized = (int)(ecx >> 31);
    if (!info->virtualized) return;
    __cpuid(0x40000000, eax, signature[0], signature[1], signature[2]);
    memcpy(info->virtual_vendor_string, signature, sizeof signature);
}

#else

/* No instruction tells, so this goes by what the firmware says. */
void identify_hypervisor(PAPI_hw_info_t *info) {
    static const struct {
        const char *path, *words;
    } SIGNS[] = {{"/sys/hypervisor/type", ""},
                 {"/sys/class/dmi/id/product_name", "Virtual"},
                 {"/proc/device-tree/compatible", "-virt"}};
    for (size_t i = 0; i < COUNT(SIGNS) && !info->virtualized; i++) {
        char line[PAPI_MAX_STR_LEN];
        FILE *file = fopen(SIGNS[i].path, "re");
        if (!file) continue;
        info->virtualized = fgets(line, sizeof line, file) && strstr(line, SIGNS[i].words);
        if (info->virtualized) memcpy(info->virtual_vendor_string, line, strcspn(line, "\n"));
        fclose(file);
    }
}

#endif
