/* The calls that x86-guest inserts into QEMU. */
#ifndef X86_GUEST_PMU_H
#define X86_GUEST_PMU_H

/* A vCPU is about to run, with a fresh budget of instructions. */
void pmu_resume(CPUState *cpu);
/* QEMU has taken this many executed instructions off the budget. */
void pmu_executed(CPUState *cpu, int64_t instructions);
/* The privilege level may have changed. */
void pmu_privilege(CPUArchState *env);

/* These amend QEMU's own answer, and ignore leaves and registers that are not theirs. */
void pmu_cpuid(CPUArchState *env, uint32_t *eax, uint32_t *ebx, uint32_t *ecx, uint32_t *edx);
void pmu_rdmsr(CPUArchState *env, uint64_t *value);
void pmu_wrmsr(CPUArchState *env, uint64_t value);

#endif
