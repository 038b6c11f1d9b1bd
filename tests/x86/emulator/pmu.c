/* A performance-monitoring unit for QEMU's x86 emulation; docs/guest.md describes it.
 *
 * Every counter is a multiple of the instructions that its vCPU has retired. Counters are brought
 * up to date only when something looks at them or changes what they count. To interrupt at the
 * right instruction, the vCPU's budget of instructions is cut to end at the next overflow. */
#include "qemu/osdep.h"

#include "cpu.h"
#include "exec/exec-all.h"
#include "exec/helper-proto.h"
#include "hw/boards.h"
#include "hw/i386/apic_internal.h"
#include "qemu/error-report.h"
#include "qemu/main-loop.h"
#include "tcg/helper-tcg.h"

#include "x86-pmu.h"

#include <math.h>

#define ONE 1000000ULL /* rates are in millionths of an event per instruction */
#define CYCLES (2 * ONE)
#define WRAP BIT_ULL(48)
#define TURN 20000 /* instructions that a vCPU may run while another waits */
#define MAX_CPUS 64

/* Bits of an event select. */
#define USR BIT_ULL(16)
#define OS BIT_ULL(17)
#define INT BIT_ULL(20)
#define ENABLE BIT_ULL(22)
#define ENCODING 0xfff84ffffULL /* event, umask, edge, inv, cmask */
#define MERGE 0xf000000ffULL

/* Bits of the global control and status, which also index the counters. */
enum { FIXED = 32, SLOTS = 35, COUNTERS = 36, METRICS = 48 };

enum {
    INTEL_COUNTER = 0xc1,
    INTEL_SELECT = 0x186,
    INTEL_FIXED = 0x309,
    INTEL_METRICS = 0x329,
    INTEL_CAPABILITIES = 0x345,
    INTEL_FIXED_CONTROL = 0x38d,
    INTEL_STATUS = 0x38e,
    INTEL_CONTROL = 0x38f,
    INTEL_STATUS_CLEAR = 0x390,
    INTEL_WIDE_COUNTER = 0x4c1,
    INTEL_ENERGY_UNIT = 0x606,
    INTEL_PACKAGE_ENERGY = 0x611,
    INTEL_DRAM_ENERGY = 0x619,
    INTEL_CORES_ENERGY = 0x639,
    AMD_STATUS = 0xc0000300,
    AMD_CONTROL = 0xc0000301,
    AMD_STATUS_CLEAR = 0xc0000302,
    AMD_SELECT = 0xc0010200, /* selects and counters alternate */
    AMD_ENERGY_UNIT = 0xc0010299,
    AMD_PACKAGE_ENERGY = 0xc001029b,
};

/* CPUID leaves with which a program in the guest changes what is counted. */
enum { SET_SHARES = 0x504d5501, SET_RATE, SET_ECHO, RESET };

typedef struct {
    const char *name;
    uint32_t signature;
    int version, general, fixed; /* AMD has no fixed counters */
    int width, metrics;          /* slots per cycle, and bytes of PERF_METRICS */
    int dram_unit;               /* 2^-n joules; 0 for no DRAM domain */
    bool hybrid;
} Model;

static const Model models[] = {
    {"skylake-sp", 0x50654, 4, 4, 3, .dram_unit = 16},
    {"icelake-sp", 0x606a6, 5, 8, 4, 5, 4, .dram_unit = 16},
    {"sapphirerapids", 0x806f8, 5, 8, 4, 6, 8, .dram_unit = 14},
    {"emeraldrapids", 0xc06f2, 5, 8, 4, 6, 8, .dram_unit = 14},
    {"graniterapids", 0xa06d1, 5, 8, 4, 6, 8, .dram_unit = 14},
    {"alderlake", 0x90672, 5, 8, 4, 6, 8, .hybrid = true},
    {"alderlake-pcores", 0x90675, 5, 8, 4, 6, 8},
    {"zen3", 0xa00f11, 1, 6},
    {"zen4", 0xa10f11, 2, 6},
    {"zen5", 0xb00f21, 2, 6},
};
static const Model e_core = {.general = 6, .fixed = 3};

typedef struct {
    uint64_t select, value, fraction;
} Counter;

typedef struct {
    CPUState *cpu;
    const Model *core;
    Counter counters[COUNTERS];
    uint64_t control, status, fixed_control, extra[4];
    double parts[8];          /* slots of each topdown metric */
    int64_t retired, counted; /* instructions: off the budget, and in the counters */
    bool user, interrupt;
} Pmu;

typedef struct {
    int cpu; /* -1 for all */
    uint64_t encoding, rate;
} Rule;

static const Model *model;
static Pmu pmus[MAX_CPUS];
static GArray *rules;
static double shares[8], watts;
static bool echo; /* an encoding without a rule counts its own number per million instructions */

static bool amd(void) { return !model->fixed; }

/* Settings */

static G_NORETURN void refuse(const char *variable, const char *text) {
    error_report("%s: cannot use '%s'", variable, text);
    _exit(2);
}

static const char *setting(const char *variable, const char *fallback) {
    const char *text = getenv(variable);
    return text && *text ? text : fallback;
}

static double number(const char *variable, const char *text, double most) {
    char *end;
    double value = g_ascii_strtod(text, &end);
    if (end == text || *end || !(value >= 0 && value <= most)) refuse(variable, text);
    return value;
}

/* A later rule overrides an earlier one. */
static void add_rule(int cpu, uint64_t encoding, uint64_t rate) {
    g_array_prepend_vals(rules, &(Rule){cpu, encoding, rate}, 1);
}

static void parse_rule(const char *text) {
    int cpu = -1;
    char *end;
    uint64_t encoding = strtoull(text, &end, 0);
    if (*end == ':' && encoding < MAX_CPUS) cpu = encoding, encoding = strtoull(end + 1, &end, 0);
    if (*end != '=' || !encoding || encoding & ~ENCODING) refuse("GUEST_EVENTS", text);
    add_rule(cpu, encoding, llround(number("GUEST_EVENTS", end + 1, 4000) * ONE));
}

/* The rates and shares that the environment gives. */
static void reset_rates(void) {
    g_array_set_size(rules, 0);
    add_rule(-1, 0xc0, ONE);
    add_rule(-1, amd() ? 0x76 : 0x3c, CYCLES);
    add_rule(-1, amd() ? 0x100000120 : 0x13c, ONE); /* reference cycles, at the TSC's rate */
    if (model->metrics) add_rule(-1, 0x1a4, model->width * CYCLES);
    g_auto(GStrv) events = g_strsplit(setting("GUEST_EVENTS", ""), ",", 0);
    for (int i = 0; events[i]; i++)
        if (strcmp(events[i], "echo") != 0) parse_rule(events[i]);
    echo = g_strv_contains((const char **)events, "echo");

    g_auto(GStrv) parts = g_strsplit(setting("GUEST_TOPDOWN", "40,10,20,30,5,8,12,18"), ",", 8);
    memset(shares, 0, sizeof shares);
    for (int i = 0; parts[i]; i++) shares[i] = number("GUEST_TOPDOWN", parts[i], 100) / 100;
}

static void configure(void) {
    const char *name = setting("GUEST_CPU", "");
    for (int i = 0; i < ARRAY_SIZE(models); i++)
        if (!strcmp(name, models[i].name)) model = &models[i];
    if (!model) refuse("GUEST_CPU", name);
    if (current_machine->smp.max_cpus > MAX_CPUS) refuse("GUEST_CPUS", setting("GUEST_CPUS", ""));

    rules = g_array_new(false, false, sizeof(Rule));
    reset_rates();
    watts = number("GUEST_WATTS", setting("GUEST_WATTS", "100"), 1e6);
}

static Pmu *pmu_of(CPUState *cpu) {
    if (!model) configure();
    Pmu *pmu = &pmus[cpu->cpu_index];
    if (!pmu->cpu) {
        bool second_half = 2 * cpu->cpu_index >= current_machine->smp.cpus;
        pmu->cpu = cpu;
        pmu->core = model->hybrid && second_half ? &e_core : model;
        pmu->control = BIT_ULL(pmu->core->general) - 1;
    }
    return pmu;
}

/* Counting */

/* AMD's merge event lends its counter to the one before, as 16 more bits. */
static bool merged(Pmu *pmu, int i) {
    return amd() && i % 2 == 0 &&
           (pmu->counters[i + 1].select & (ENCODING | ENABLE)) == (MERGE | ENABLE);
}

static uint64_t look_up(int cpu, uint64_t encoding) {
    for (guint r = 0; r < rules->len; r++) {
        Rule *rule = &g_array_index(rules, Rule, r);
        if (rule->encoding == encoding && (rule->cpu < 0 || rule->cpu == cpu)) return rule->rate;
    }
    return echo ? encoding % 999983 : 0;
}

static uint64_t rate_of(Pmu *pmu, int i) {
    uint64_t select = pmu->counters[i].select;
    if (!(select & ENABLE && select & (pmu->user ? USR : OS) && pmu->control & BIT_ULL(i)))
        return 0;
    uint64_t rate = look_up(pmu->cpu->cpu_index, select & ENCODING);
    return amd() && !merged(pmu, i) ? MIN(rate, 15 * CYCLES) : rate;
}

static void add(Pmu *pmu, int i, uint64_t events) {
    Counter *counter = &pmu->counters[i];
    if (i == SLOTS && pmu->control & BIT_ULL(METRICS))
        for (int m = 0; m < pmu->core->metrics; m++) pmu->parts[m] += events * shares[m];
    counter->value += events;
    if (counter->value < WRAP) return;
    counter->value -= WRAP;
    if (merged(pmu, i) && (counter[1].value = (uint16_t)(counter[1].value + 1))) return;
    pmu->status |= BIT_ULL(i);
    if (counter->select & INT) pmu->interrupt = true;
}

static int64_t budget_left(CPUState *cpu) {
    return cpu_neg(cpu)->icount_decr.u16.low + cpu->icount_extra;
}

/* QEMU charges a block of code on entry, so this is exact only at a block's last instruction. */
static Pmu *catch_up(CPUState *cpu) {
    Pmu *pmu = pmu_of(cpu);
    int64_t now = pmu->retired + cpu->icount_budget - budget_left(cpu);
    for (int i = 0; i < COUNTERS; i++) {
        uint64_t rate = rate_of(pmu, i);
        if (!rate) continue;
        uint64_t millionths = (now - pmu->counted) * rate + pmu->counters[i].fraction;
        pmu->counters[i].fraction = millionths % ONE;
        add(pmu, i, millionths / ONE);
    }
    pmu->counted = now;
    return pmu;
}

/* Makes the vCPU stop, and so pass through pmu_resume, no later than its next interrupt. */
static void cut_budget(Pmu *pmu) {
    CPUState *cpu = pmu->cpu;
    uint64_t left = pmu->interrupt ? 0 : budget_left(cpu);
    if (CPU_NEXT(first_cpu)) left = MIN(left, TURN);
    for (int i = 0; i < COUNTERS; i++) {
        Counter *counter = &pmu->counters[i];
        uint64_t rate = counter->select & INT ? rate_of(pmu, i) : 0;
        uint64_t distance = MIN(WRAP - counter->value, BIT_ULL(40)) * ONE - counter->fraction;
        if (rate) left = MIN(left, DIV_ROUND_UP(distance, rate));
    }
    uint16_t *near = &cpu_neg(cpu)->icount_decr.u16.low;
    cpu->icount_budget -= budget_left(cpu) - left;
    *near = MIN(*near, left);
    cpu->icount_extra = left - *near;
}

static void deliver(Pmu *pmu) {
    qemu_mutex_lock_iothread();
    uint32_t *entry = &APIC_COMMON(X86_CPU(pmu->cpu)->apic_state)->lvt[APIC_LVT_PERFORM];
    if (!(*entry & APIC_LVT_MASKED) && extract32(*entry, 8, 3) == APIC_DM_NMI) {
        cpu_interrupt(pmu->cpu, CPU_INTERRUPT_NMI);
        if (!amd()) *entry |= APIC_LVT_MASKED;
    }
    qemu_mutex_unlock_iothread();
    pmu->interrupt = false;
}

void pmu_resume(CPUState *cpu) {
    Pmu *pmu = catch_up(cpu);
    if (pmu->interrupt) deliver(pmu);
    cut_budget(pmu);
}

void pmu_executed(CPUState *cpu, int64_t instructions) { pmu_of(cpu)->retired += instructions; }

/* QEMU charges every round of a REP instruction, which retires once. */
void helper_pmu_repeat(CPUX86State *env) { pmus[env_cpu(env)->cpu_index].retired--; }

void pmu_privilege(CPUX86State *env) {
    bool user = env->hflags & HF_CPL_MASK;
    if (!model || user == pmu_of(env_cpu(env))->user) return;
    Pmu *pmu = catch_up(env_cpu(env));
    pmu->user = user;
    cut_budget(pmu);
}

/* Registers */

static uint64_t read_counter(Pmu *pmu, int i) {
    return pmu->counters[i].value | (merged(pmu, i) ? pmu->counters[i + 1].value << 48 : 0);
}

static uint64_t read_metrics(Pmu *pmu) {
    uint64_t slots = pmu->counters[SLOTS].value, value = 0;
    for (int m = 0; slots && m < pmu->core->metrics; m++)
        value |= (uint64_t)MIN(255 * pmu->parts[m] / slots + 0.5, 255) << 8 * m;
    return value;
}

static void write_metrics(Pmu *pmu, uint64_t value) {
    for (int m = 0; m < pmu->core->metrics; m++)
        pmu->parts[m] = extract64(value, 8 * m, 8) / 255.0 * pmu->counters[SLOTS].value;
}

/* A fixed counter is a general one whose select follows from four bits of this register. */
static void write_fixed_control(Pmu *pmu, uint64_t value) {
    static const uint64_t events[] = {0xc0, 0x3c, 0x13c, 0x1a4};
    pmu->fixed_control = value;
    for (int i = 0; i < pmu->core->fixed; i++, value >>= 4)
        pmu->counters[FIXED + i].select = events[i] | ENABLE | (value & 1 ? OS : 0) |
                                          (value & 2 ? USR : 0) | (value & 8 ? INT : 0);
}

/* The index of the counter whose value the register holds, or -1. */
static int counter_at(Pmu *pmu, uint32_t msr) {
    uint32_t general = pmu->core->general, fixed = pmu->core->fixed;
    if (amd()) return msr - AMD_SELECT < 2 * general && msr % 2 ? (msr - AMD_SELECT) / 2 : -1;
    if (msr - INTEL_COUNTER < general) return msr - INTEL_COUNTER;
    if (msr - INTEL_WIDE_COUNTER < general) return msr - INTEL_WIDE_COUNTER;
    return msr - INTEL_FIXED < fixed ? FIXED + msr - INTEL_FIXED : -1;
}

/* Where a register that reads back what was written is kept, or NULL. */
static uint64_t *storage_at(Pmu *pmu, uint32_t msr) {
    static const uint32_t extra[] = {0x1a6, 0x1a7, 0x3f6, 0x3f7}; /* offcore, ldlat, frontend */
    uint32_t general = pmu->core->general;
    if (amd()) {
        if (msr - AMD_SELECT < 2 * general) return &pmu->counters[(msr - AMD_SELECT) / 2].select;
        return msr == AMD_CONTROL && model->version > 1 ? &pmu->control : NULL;
    }
    if (msr - INTEL_SELECT < general) return &pmu->counters[msr - INTEL_SELECT].select;
    for (int i = 0; i < ARRAY_SIZE(extra); i++)
        if (msr == extra[i]) return &pmu->extra[i];
    return msr == INTEL_CONTROL ? &pmu->control : NULL;
}

/* A share of the package's energy since power-on, in 2^-unit joules. It steps every millisecond. */
static uint32_t energy(double share, int unit) {
    return (uint64_t)(qemu_clock_get_ms(QEMU_CLOCK_VIRTUAL) * watts * share * BIT(unit) / 1000);
}

void pmu_rdmsr(CPUX86State *env, uint64_t *value) {
    Pmu *pmu = catch_up(env_cpu(env));
    uint32_t msr = env->regs[R_ECX];
    int counter = counter_at(pmu, msr), dram = model->dram_unit;
    uint64_t *storage = storage_at(pmu, msr);
    if (counter >= 0) *value = read_counter(pmu, counter);
    if (counter < 0 && storage) *value = *storage;
    switch (msr) {
    case INTEL_STATUS:
    case AMD_STATUS: *value = pmu->status; break;
    case INTEL_FIXED_CONTROL: *value = pmu->fixed_control; break;
    case INTEL_METRICS: *value = read_metrics(pmu); break;
    case INTEL_CAPABILITIES: *value = BIT(13) | (pmu->core->metrics ? BIT(15) : 0); break;
    case INTEL_ENERGY_UNIT: *value = 0xa0e03; break;
    case INTEL_PACKAGE_ENERGY: *value = energy(1, 14); break;
    case INTEL_DRAM_ENERGY: *value = dram ? energy(0.1, dram) : 0; break;
    case INTEL_CORES_ENERGY: *value = dram ? 0 : energy(0.5, 14); break;
    case AMD_ENERGY_UNIT: *value = 0xa1003; break;
    case AMD_PACKAGE_ENERGY: *value = energy(1, 16); break;
    }
    cut_budget(pmu);
}

void pmu_wrmsr(CPUX86State *env, uint64_t value) {
    Pmu *pmu = catch_up(env_cpu(env));
    uint32_t msr = env->regs[R_ECX];
    int counter = counter_at(pmu, msr);
    uint64_t *storage = storage_at(pmu, msr);
    if (counter >= 0 && msr == INTEL_COUNTER + counter) value = (int32_t)value;
    if (counter >= 0) pmu->counters[counter].value = value % WRAP;
    if (counter < 0 && storage) *storage = value;
    switch (msr) {
    case INTEL_STATUS_CLEAR:
    case AMD_STATUS_CLEAR: pmu->status &= ~value; break;
    case INTEL_FIXED_CONTROL: write_fixed_control(pmu, value); break;
    case INTEL_METRICS: write_metrics(pmu, value); break;
    }
    cut_budget(pmu);
}

void helper_pmu_rdpmc(CPUX86State *env) {
    uint32_t index = env->regs[R_ECX], fixed = index - BIT(30);
    const Model *core = pmu_of(env_cpu(env))->core;
    bool allowed = env->cr[4] & CR4_PCE_MASK || !(env->hflags & HF_CPL_MASK);
    bool metrics = index == BIT(29) && core->metrics;
    if (!allowed || !(metrics || index < core->general || fixed < core->fixed))
        raise_exception_ra(env, EXCP0D_GPF, GETPC());

    Pmu *pmu = catch_up(env_cpu(env));
    uint64_t value = metrics ? read_metrics(pmu)
                             : read_counter(pmu, index < core->general ? index : FIXED + fixed);
    env->regs[R_EAX] = (uint32_t)value;
    env->regs[R_EDX] = value >> 32;
    cut_budget(pmu);
}

/* CPUID */

static void obey(CPUX86State *env, uint32_t leaf) {
    CPUState *cpu;
    CPU_FOREACH(cpu) { catch_up(cpu); }
    uint64_t operand = deposit64(env->regs[R_EBX], 32, 32, env->regs[R_ECX]);
    /* The top byte of an encoding is 0 for all CPUs, or one more than a CPU's number. */
    if (leaf == SET_RATE)
        add_rule((int)(operand >> 56) - 1, operand & ENCODING, (uint32_t)env->regs[R_EDX]);
    if (leaf == SET_ECHO) echo = true;
    if (leaf == RESET) reset_rates();
    if (leaf == SET_SHARES)
        for (int m = 0; m < 8; m++) shares[m] = extract64(operand, 8 * m, 8) / 100.0;
    cut_budget(pmu_of(env_cpu(env)));
}

void pmu_cpuid(CPUX86State *env, uint32_t *eax, uint32_t *ebx, uint32_t *ecx, uint32_t *edx) {
    const Model *core = pmu_of(env_cpu(env))->core;
    const Model *common = model->hybrid ? &e_core : model; /* what all cores have */
    uint32_t leaf = env->regs[R_EAX], subleaf = env->regs[R_ECX];
    if (leaf >= SET_SHARES && leaf <= RESET) obey(env, leaf);
    if (leaf == 1) *eax = model->signature;
    if (leaf == 0x80000007) *edx |= BIT(8) | (amd() ? BIT(14) : 0); /* invariant TSC, RAPL */
    if (amd()) {
        if (leaf == 0x80000001) *eax = model->signature, *ecx |= BIT(22) | BIT(23);
        if (leaf == 0x80000022 && model->version > 1) *eax = 1, *ebx = model->general;
        return;
    }
    switch (leaf) {
    case 1: *ecx |= BIT(15); break; /* PERF_CAPABILITIES exists */
    case 7: *edx |= model->hybrid && !subleaf ? BIT(15) : 0; break;
    case 0xa:
        *eax = model->version | common->general << 8 | 48 << 16 | (common->metrics ? 8 : 7) << 24;
        *edx = common->fixed | 48 << 5;
        if (model->version >= 5) *ecx = BIT(common->fixed) - 1, *edx |= BIT(15);
        break;
    case 0x15: *eax = *ebx = 1, *ecx = NANOSECONDS_PER_SECOND; break; /* the TSC's frequency */
    case 0x16: *eax = *ebx = 1000; break;
    case 0x1a: *eax = !model->hybrid ? 0 : core == &e_core ? 0x20000001 : 0x40000001; break;
    }
}
