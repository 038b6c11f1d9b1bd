#include "definitions/formula_text.h"

#include "definitions/formula_steps.h"

#include <inttypes.h>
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
    for (size_t wanted = 1; wanted > 0; last--) wanted += last->operation >= ADD ? 1 : (size_t)-1;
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

static int write_value(const struct writer *writer, const struct step *last) {
    if (last->operation < ADD) return write_operand(writer, last);
    const char *symbol = operation_symbol(last->operation);
    bool is_function = last->operation >= MINIMUM;
    fprintf(writer->out, "%s(", is_function ? symbol : "");
    int status = write_value(writer, previous_value(last - 1));
    fprintf(writer->out, is_function ? "%s " : " %s ", is_function ? "," : symbol);
    if (status == PAPI_OK) status = write_value(writer, last - 1);
    fputc(')', writer->out);
    return status;
}

int formula_write(FILE *out, const papillon_formula_t *formula, int64_t hertz,
                  variable_writer *write_variable, const void *context) {
    return write_value(&(struct writer){out, formula, hertz, write_variable, context},
                       &formula->steps[formula->step_count - 1]);
}
