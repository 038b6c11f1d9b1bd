#include "cuda/presets.h"

#include "common/ascii.h"

#include <stdio.h>
#include <string.h>

#define OP(name) ("sm__sass_thread_inst_executed_op_" name "_pred_on")

static const char ONE_COUNTER[] = "The GPU counts FP16 and BF16 together, and each instruction "
                                  "works on two values";
static const char NO_TENSORS[] = "Tensor cores and special functions are not counted";

/* Blackwell adds FP32 instructions on pairs, whose names end in 2. */
const struct preset presets[] = {
    {"PAPI_CUDA_FP16_FMA", "Half-precision FMA instructions of all threads.", ONE_COUNTER,
     .terms = {{1, OP("hfma")}}},
    {"PAPI_CUDA_BF16_FMA", "BF16 FMA instructions of all threads.", ONE_COUNTER,
     .terms = {{1, OP("hfma")}}, .needs_ampere = true},
    {"PAPI_CUDA_FP32_FMA", "Single-precision FMA instructions of all threads.",
     .terms = {{1, OP("ffma")}, {1, OP("ffma2")}}},
    {"PAPI_CUDA_FP64_FMA", "Double-precision FMA instructions of all threads.",
     .terms = {{1, OP("dfma")}}},
    {"PAPI_CUDA_FP_FMA", "FMA instructions of all threads, in any precision.",
     .terms = {{1, OP("ffma")}, {1, OP("hfma")}, {1, OP("dfma")}, {1, OP("ffma2")}}},
    {"PAPI_CUDA_FP8_OPS", "Operations of the tensor cores on FP8.",
     .terms = {{1, "sm__ops_path_tensor_src_fp8"}}},
    {"fp16_operations", "Additions and multiplications in FP16 and BF16; an FMA is two.",
     "Each instruction is taken to work on two values. Tensor cores are not counted",
     .terms = {{4, OP("hfma")}, {2, OP("hadd")}, {2, OP("hmul")}}},
    {"fp32_operations", "Additions and multiplications in single precision; an FMA is two.",
     NO_TENSORS,
     .terms = {{2, OP("ffma")},
               {1, OP("fadd")},
               {1, OP("fmul")},
               {4, OP("ffma2")},
               {2, OP("fadd2")},
               {2, OP("fmul2")}}},
    {"fp64_operations", "Additions and multiplications in double precision; an FMA is two.",
     NO_TENSORS, .terms = {{2, OP("dfma")}, {1, OP("dadd")}, {1, OP("dmul")}}},
    {0}};

const struct preset *preset_named(const char *name) {
    for (const struct preset *preset = presets; preset->name; preset++)
        if (ascii_equal(preset->name, name)) return preset;
    return NULL;
}

bool chip_has_preset(const struct chip *chip, const struct preset *preset) {
    bool is_before_ampere = ascii_after(chip->name, "GV") || ascii_after(chip->name, "TU");
    return chip_metric(chip, preset->terms[0].metric) &&
           !(preset->needs_ampere && is_before_ampere);
}

int preset_emit(const struct preset *preset, const struct chip *chip, const char *name,
                const char *qualifiers, papi_emit_fn *emit, void *sink) {
    enum { MOST = sizeof preset->terms / sizeof *preset->terms };
    char names[MOST][METRIC_NAME_SIZE], formula[PAPI_MAX_STR_LEN], *end = formula;
    const char *terms[MOST] = {0};
    size_t count = 0;
    for (const struct preset_term *term = preset->terms; term->metric; term++) {
        if (!chip_metric(chip, term->metric)) continue;
        if (count > 0) end = stpcpy(end, " + ");
        if (term->weight > 1) end += sprintf(end, "%d * ", term->weight);
        end += sprintf(end, "N%zu", count);
        snprintf(names[count], sizeof *names, "%s:stat=sum%s", term->metric, qualifiers);
        terms[count] = names[count];
        count++;
    }
    return emit(sink, &(papi_event_t){.name = name,
                                      .description = preset->description,
                                      .note = preset->note,
                                      .formula = formula,
                                      .terms = terms});
}
