#include "definitions/formula_text.h"

#include "base/error.h"
#include "definitions/formula_steps.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct writer {
    FILE *out;
    const papillon_formula_t *formula;
    int64_t hertz;
    variable_writer *write_variable;
    const void *context;
};

/* Returns the last step of the value that comes before the one that ends at `last`. */
static const struct step *previous_value(const struct step *last) {
    for (size_t wanted = 1; wanted > 0; last--) wanted += operand_count(last->operation) - 1;
    return last;
}

static int write_operand(const struct writer *writer, const struct step *step) {
    const char *token = writer->formula->postfix + step->token;
    if (step->operation == PUSH_VARIABLE)
        return writer->write_variable(writer->out, step->variable, writer->context);
    if (step->operation == PUSH_FREQUENCY)
        fprintf(writer->out, "%" PRId64, writer->hertz);
    else
        fwrite(token, 1, strcspn(token, "|"), writer->out);
    return PAPI_OK;
}

enum binding {
    BINDS_CHOICE,
    BINDS_OR,
    BINDS_XOR,
    BINDS_AND,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_OPERAND
};

static enum binding binding_of(const struct step *step) {
    switch (step->operation) {
    case CHOOSE: return BINDS_CHOICE;
    case OR: return BINDS_OR;
    case XOR: return BINDS_XOR;
    case AND: return BINDS_AND;
    case ADD:
    case SUBTRACT: return BINDS_SUM;
    case MULTIPLY:
    case DIVIDE: return BINDS_PRODUCT;
    default: return step->operation > RATIO ? BINDS_COMPARISON : BINDS_OPERAND;
    }
}

/* Returns the branch that a conditional always takes, or NULL. */
static const struct step *sole_branch(const struct step *last) {
    if (last->operation != CHOOSE) return NULL;
    const struct step *condition = previous_value(last - 1), *taken = previous_value(condition);
    for (const struct step *step = condition; step > taken; step--)
        if (step->operation == PUSH_VARIABLE || step->operation == PUSH_FREQUENCY) return NULL;
    double value = formula_constant(taken + 1, condition);
    return isnan(value) ? NULL : value != 0 ? taken : last - 1;
}

/* Writes the value that ends at `last`, in brackets if it binds less than `needed`. */
static int write_value(const struct writer *writer, const struct step *last, enum binding needed);

static int write_after(const struct writer *writer, const char *text, const struct step *last,
                       enum binding needed) {
    fputs(text, writer->out);
    return write_value(writer, last, needed);
}

static int write_choice(const struct writer *writer, const struct step *last) {
    const struct step *condition = previous_value(last - 1);
    int status = write_value(writer, previous_value(condition), BINDS_OR);
    if (status == PAPI_OK) status = write_after(writer, " if ", condition, BINDS_OR);
    return status == PAPI_OK ? write_after(writer, " else ", last - 1, BINDS_CHOICE) : status;
}

static int write_function(const struct writer *writer, const struct step *last) {
    fputs(operation_symbol(last->operation), writer->out);
    int status = write_after(writer, "(", previous_value(last - 1), BINDS_CHOICE);
    if (status == PAPI_OK) status = write_after(writer, ", ", last - 1, BINDS_CHOICE);
    fputc(')', writer->out);
    return status;
}

/* By a loop, since a sum may have thousands of terms. */
static int write_chain(const struct writer *writer, const struct step *last) {
    enum binding binding = binding_of(last);
    const struct step *step = last;
    while (binding_of(step) == binding) step = previous_value(step - 1);
    int status = write_value(writer, step, binding);
    for (size_t waiting = 0; status == PAPI_OK && step++ < last;) {
        waiting = waiting + 1 - operand_count(step->operation);
        if (waiting > 0) continue;
        fprintf(writer->out, " %s", operation_symbol(step->operation));
        status = write_after(writer, " ", step - 1, binding + 1);
    }
    return status;
}

static int write_value(const struct writer *writer, const struct step *last, enum binding needed) {
    for (const struct step *branch; (branch = sole_branch(last));) last = branch;
    if (last->operation < ADD) return write_operand(writer, last);
    enum binding binding = binding_of(last);
    if (binding == BINDS_OPERAND) return write_function(writer, last);
    if (binding < needed) fputc('(', writer->out);
    int status = binding == BINDS_CHOICE ? write_choice(writer, last) : write_chain(writer, last);
    if (binding < needed) fputc(')', writer->out);
    return status;
}

static int write_formula(const struct writer *writer, enum binding needed) {
    return write_value(writer, &writer->formula->steps[writer->formula->step_count - 1], needed);
}

int formula_write(FILE *out, const papillon_formula_t *formula, int64_t hertz,
                  variable_writer *write_variable, const void *context) {
    return write_formula(&(struct writer){out, formula, hertz, write_variable, context},
                         BINDS_OPERAND);
}

int formula_finish_text(FILE *out, int status, char **text) {
    bool is_whole = !ferror(out);
    if ((fclose(out) != 0 || !is_whole || !*text) && status == PAPI_OK) status = fail_no_memory();
    if (status == PAPI_OK) return PAPI_OK;
    free(*text);
    *text = NULL;
    return status;
}

struct naming {
    papillon_variable_namer *name;
    void *context;
};

static int write_name(FILE *out, size_t variable, const void *context) {
    const struct naming *naming = context;
    const char *name = naming->name(variable, naming->context);
    if (!name) return failure(PAPI_EINVAL, "the caller has no name for variable %zu", variable);
    fputs(name, out);
    return PAPI_OK;
}

int papillon_formula_text(const papillon_formula_t *formula, papillon_variable_namer *name,
                          void *context, char **text) {
    if (!text) return fail_null("text");
    *text = NULL;
    if (!formula) return fail_null("formula");
    if (!name) return fail_null("name");
    size_t length;
    FILE *out = open_memstream(text, &length);
    if (!out) return fail_no_memory();
    struct writer writer = {out, formula, 0, write_name, &(struct naming){name, context}};
    return formula_finish_text(out, write_formula(&writer, BINDS_CHOICE), text);
}
