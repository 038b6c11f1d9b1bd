#include "common/topology/tlb.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

enum { CODE = PAPI_MH_TYPE_INST, DATA = PAPI_MH_TYPE_DATA, BOTH = PAPI_MH_TYPE_UNIFIED };
/* The bits of Intel's leaf 0x18. */
enum { PAGES_4K = 1, PAGES_2M = 2, PAGES_1G = 8 };

struct tlb {
    uint32_t level, type, pages, entries, ways;
};

struct cpuid run_cpuid(__attribute__((unused)) uint32_t leaf,
                       __attribute__((unused)) uint32_t subleaf) {
    struct cpuid answer = {0};
#ifdef __x86_64__
    __get_cpuid_count(leaf, subleaf, &answer.eax, &answer.ebx, &answer.ecx, &answer.edx);
#endif
    return answer;
}

static void add_for_size(PAPI_mh_info_t *memory, struct tlb tlb, int page_size) {
    if (!tlb.entries || tlb.level < 1 || tlb.level > PAPI_MAX_MEM_HIERARCHY_LEVELS) return;
    PAPI_mh_tlb_info_t *slots = memory->level[tlb.level - 1].tlb;
    int used = 0;
    while (used < PAPI_MH_MAX_LEVELS && slots[used].type != PAPI_MH_TYPE_EMPTY) used++;
    if (used == PAPI_MH_MAX_LEVELS) return;
    slots[used] = (PAPI_mh_tlb_info_t){(int)tlb.type, (int)tlb.entries, page_size, (int)tlb.ways};
    if (memory->levels < (int)tlb.level) memory->levels = (int)tlb.level;
}

static void add(PAPI_mh_info_t *memory, struct tlb tlb) {
    if (tlb.pages & PAGES_4K) add_for_size(memory, tlb, 1 << 12);
    if (tlb.pages & PAGES_2M) add_for_size(memory, tlb, 1 << 21);
    if (tlb.pages & PAGES_1G) add_for_size(memory, tlb, 1 << 30);
}

/* ---- AMD: a register holds a code TLB in its low half and a data TLB in its high half ---- */

static void add_amd_bytes(PAPI_mh_info_t *memory, uint32_t pages, uint32_t bits) {
    for (uint32_t type = CODE; type <= DATA; type++, bits >>= 16) {
        uint32_t ways = bits >> 8 & 0xff;
        add(memory,
            (struct tlb){1, type, pages, bits & 0xff, ways == 0xff ? FULLY_ASSOCIATIVE : ways});
    }
}

static void add_amd_coded(PAPI_mh_info_t *memory, uint32_t level, uint32_t pages, uint32_t bits,
                          uint32_t unit) {
    /* Each code stands for a range of ways; this is its low end. */
    static const uint32_t WAYS[16] = {0,  1, 2,  3,  4,  6,  8,   0,
                                      16, 0, 32, 48, 64, 96, 128, FULLY_ASSOCIATIVE};
    for (uint32_t type = CODE; type <= DATA; type++, bits >>= 16)
        add(memory, (struct tlb){level, type, pages, (bits & 0xfff) * unit, WAYS[bits >> 12 & 15]});
}

static void describe_amd(cpuid_fn *cpuid, PAPI_mh_info_t *memory) {
    struct cpuid first = cpuid(0x80000005, 0), second = cpuid(0x80000006, 0);
    struct cpuid huge = cpuid(0x80000019, 0);
    uint32_t unit = cpuid(0x80000021, 0).eax >> 14 & 1 ? 32 : 1; /* L2TlbSizeX32, from Zen 5 */
    add_amd_bytes(memory, PAGES_4K, first.ebx);
    add_amd_bytes(memory, PAGES_2M, first.eax);
    add_amd_coded(memory, 1, PAGES_1G, huge.eax, 1);
    add_amd_coded(memory, 2, PAGES_4K, second.ebx, unit);
    add_amd_coded(memory, 2, PAGES_2M, second.eax, unit);
    /* Whether the unit applies to this field is unconfirmed, and no answer beats a wrong one. */
    if (unit == 1) add_amd_coded(memory, 2, PAGES_1G, huge.ebx, 1);
}

/* ---- Intel ---- */

/* The bytes of leaf 2 that Core and Xeon CPUs give from Nehalem to Cascade Lake. */
static const struct {
    uint8_t byte;
    struct tlb tlb;
} DESCRIPTORS[] = {{0x03, {1, DATA, PAGES_4K, 64, 4}},
                   {0x55, {1, CODE, PAGES_2M, 7, FULLY_ASSOCIATIVE}},
                   {0x5a, {1, DATA, PAGES_2M, 32, 4}},
                   {0x63, {1, DATA, PAGES_2M, 32, 4}},
                   {0x63, {1, DATA, PAGES_1G, 4, 4}},
                   {0x76, {1, CODE, PAGES_2M, 8, FULLY_ASSOCIATIVE}},
                   {0xb2, {1, CODE, PAGES_4K, 64, 4}},
                   {0xb5, {1, CODE, PAGES_4K, 64, 8}},
                   {0xb6, {1, CODE, PAGES_4K, 128, 8}},
                   {0xc1, {2, BOTH, PAGES_4K | PAGES_2M, 1024, 8}},
                   {0xc3, {2, BOTH, PAGES_4K | PAGES_2M, 1536, 6}},
                   {0xc3, {2, BOTH, PAGES_1G, 16, 4}},
                   {0xca, {2, BOTH, PAGES_4K, 512, 4}}};

static void add_intel_descriptors(PAPI_mh_info_t *memory, uint32_t bytes) {
    if (bytes >> 31) return; /* the register is reserved */
    for (; bytes; bytes >>= 8)
        for (size_t i = 0; i < sizeof DESCRIPTORS / sizeof *DESCRIPTORS; i++)
            if (DESCRIPTORS[i].byte == (bytes & 0xff)) add(memory, DESCRIPTORS[i].tlb);
}

static void describe_intel(cpuid_fn *cpuid, PAPI_mh_info_t *memory) {
    /* A load TLB counts as the data TLB; PAPI's types have none for stores. */
    static const uint32_t TYPES[32] = {[1] = DATA, [2] = CODE, [3] = BOTH, [4] = DATA};
    uint32_t last = cpuid(0x18, 0).eax;
    for (uint32_t subleaf = 0; subleaf <= last && subleaf < 64; subleaf++) {
        struct cpuid tlb = cpuid(0x18, subleaf);
        uint32_t type = TYPES[tlb.edx & 31], ways = tlb.ebx >> 16;
        if (type)
            add(memory, (struct tlb){tlb.edx >> 5 & 7, type, tlb.ebx & 15, ways * tlb.ecx,
                                     tlb.edx >> 8 & 1 ? FULLY_ASSOCIATIVE : ways});
    }
    if (last > 0) return;
    struct cpuid older = cpuid(2, 0);
    add_intel_descriptors(memory, older.eax & ~0xffU); /* the low byte is a count */
    add_intel_descriptors(memory, older.ebx);
    add_intel_descriptors(memory, older.ecx);
    add_intel_descriptors(memory, older.edx);
}

void describe_tlbs(int vendor, cpuid_fn *cpuid, PAPI_mh_info_t *memory) {
    if (vendor == PAPI_VENDOR_AMD) describe_amd(cpuid, memory);
    if (vendor == PAPI_VENDOR_INTEL) describe_intel(cpuid, memory);
}
