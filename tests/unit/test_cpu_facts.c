/* Identities, TLBs and clock rates of CPUs other than this one. The registers are made up, from
 * the vendors' layouts. */
#include "common/topology/identity.h"
#include "common/topology/tlb.h"
#include "machine/frequency.h"
#include "support/check.h"
#include "support/places.h"
#include "support/sandbox.h"

#define POLICY "/sys/devices/system/cpu/cpufreq/policy"

static PAPI_hw_info_t identified(const char *cpuinfo) {
    PAPI_hw_info_t info = {0};
    identify_cpu(cpuinfo, &info);
    return info;
}

TEST(cpus_are_identified) {
    PAPI_hw_info_t cpu = identified("vendor_id\t: GenuineIntel\ncpu family\t: 6\n"
                                    "model name\t: 13th Gen Core\nmodel\t\t: 183\nstepping\t: 1");
    assert_int_equal(cpu.vendor, PAPI_VENDOR_INTEL);
    assert_string_equal(cpu.model_string, "13th Gen Core");
    assert_true(cpu.cpuid_family == 6 && cpu.cpuid_model == 183 && cpu.cpuid_stepping == 1);

    cpu = identified("CPU implementer\t: 0x41\nCPU architecture: 8\nCPU part\t: 0xd4f\n");
    assert_true(cpu.vendor == PAPI_VENDOR_ARM_ARM && cpu.cpuid_family == 8 && cpu.model == 0xd4f);
    assert_string_equal(cpu.model_string, "ARM Neoverse V2");
    cpu = identified("CPU implementer\t: 0x46\nCPU part\t: 0x7ff\n");
    assert_string_equal(cpu.vendor_string, "ARM_FUJITSU");
    assert_string_equal(cpu.model_string, "Arm implementer 0x46 part 0x7ff");
    assert_int_equal(identified("").vendor, PAPI_VENDOR_UNKNOWN);
}

static struct cpuid zen5(uint32_t leaf, __attribute__((unused)) uint32_t subleaf) {
    return leaf == 0x80000005   ? (struct cpuid){.ebx = 0xff60ff40}
           : leaf == 0x80000006 ? (struct cpuid){.ebx = 0x80804040}
                                : (struct cpuid){.eax = leaf == 0x80000021 ? 1 << 14 : 0};
}

static struct cpuid skylake(uint32_t leaf, __attribute__((unused)) uint32_t subleaf) {
    return leaf == 2 ? (struct cpuid){0x76036301, 0x00f0b5ff, 0x800000ca, 0x00c30000}
                     : (struct cpuid){0};
}

static struct cpuid golden_cove(uint32_t leaf, uint32_t subleaf) {
    static const struct cpuid TLBS[] = {{.eax = 3},
                                        {0, 0x0010000f, 1, 0x125},   /* for stores */
                                        {0, 0x00080008, 1, 0x124},   /* for loads, 1 GiB */
                                        {0, 0x00080007, 128, 0x43}}; /* level 2, to 4 MiB */
    return leaf == 0x18 ? TLBS[subleaf] : (struct cpuid){0};
}

static void assert_tlb(int vendor, cpuid_fn *cpuid, int level, int slot, PAPI_mh_tlb_info_t tlb) {
    PAPI_mh_info_t memory = {0};
    describe_tlbs(vendor, cpuid, &memory);
    assert_int_equal(memory.levels, 2);
    assert_memory_equal(&memory.level[level - 1].tlb[slot], &tlb, sizeof tlb);
}

TEST(tlbs_are_decoded) {
    typedef PAPI_mh_tlb_info_t tlb;
    enum { AMD = PAPI_VENDOR_AMD, INTEL = PAPI_VENDOR_INTEL, FULL = FULLY_ASSOCIATIVE };
    assert_tlb(AMD, zen5, 1, 1, (tlb){PAPI_MH_TYPE_DATA, 96, 4096, FULL});
    assert_tlb(AMD, zen5, 2, 0, (tlb){PAPI_MH_TYPE_INST, 2048, 4096, 4});
    assert_tlb(AMD, zen5, 2, 1, (tlb){PAPI_MH_TYPE_DATA, 4096, 4096, 16});
    assert_tlb(INTEL, skylake, 1, 2, (tlb){PAPI_MH_TYPE_DATA, 64, 4096, 4});
    assert_tlb(INTEL, skylake, 2, 0, (tlb){PAPI_MH_TYPE_UNIFIED, 1536, 4096, 6});
    assert_tlb(INTEL, golden_cove, 1, 0, (tlb){PAPI_MH_TYPE_DATA, 8, 1 << 30, FULL});
    assert_tlb(INTEL, golden_cove, 2, 1, (tlb){PAPI_MH_TYPE_UNIFIED, 1024, 1 << 21, 8});
    assert_tlb(INTEL, golden_cove, 2, 2, (tlb){0});
}

TEST(clock_rates_span_unlike_cores) {
    cover_folder("/sys/devices/system/cpu");
    write_file(POLICY "0/cpuinfo_max_freq", "1800000\n");
    write_file(POLICY "0/cpuinfo_min_freq", "400000\n");
    write_file(POLICY "4/cpuinfo_max_freq", "5400000\n");
    write_file(POLICY "4/cpuinfo_min_freq", "800000\n");
    assert_int_equal(machine_max_hertz(), 5400000000);
    assert_int_equal(machine_min_hertz(), 400000000);
}

int main(void) {
    enter_sandbox();
    const struct CMUnitTest tests[] = {cmocka_unit_test(cpus_are_identified),
                                       cmocka_unit_test(tlbs_are_decoded),
                                       cmocka_unit_test(clock_rates_span_unlike_cores)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
