#include "definitions/formula.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define INTEGER(value) ((struct number){.integer = (value)})

static struct number compute(const char *text, int64_t first, int64_t second) {
    papillon_formula_t *formula;
    assert_ok(formula_compile_infix(text, 2, &formula));
    struct number values[] = {INTEGER(first), INTEGER(second)};
    struct number result = formula_evaluate(formula, values, 2000000000);
    papillon_formula_free(formula);
    return result;
}

TEST(infix_has_the_usual_meaning) {
    const struct {
        const char *text;
        double result;
    } cases[] = {{"N0+N1*2", 18},
                 {"(N0+N1)*2", 30},
                 {"N0-N1-1", 8},
                 {"N0/N1/2", 2},
                 {"N1/N0", 0.25},
                 {"-N0*-2", 24},
                 {"2*-N1+n0", 6},
                 {"N0/(N1-3)+1", 1},
                 {" min (N0,\tN1) ", 3},
                 {"MAX(N0,N1)/8", 1.5},
                 {"1e3*.5+25E-2", 500.25},
                 {"#/1e9", 2},
                 {"010", 10},
                 {"N0/0.0", 0},
                 {"N0 if N1 > 2 else 5", 12},
                 {"1 if N1 > 3 else 2 if N1 >= 3 else 3", 2},
                 {"N0 - 1 IF 0 ELSE N1 + 1", 4},
                 {"N0 < 13 & N1 <= 2 | N0 > 11", 1},
                 {"1 or 1 xor 1", 1},
                 {"1 xor 1 and 0", 1},
                 {"d_ratio(N0, N1) + d_ratio(N0, 0)", 4}};
    for (size_t i = 0; i < COUNT(cases); i++)
        require(number_to_real(compute(cases[i].text, 12, 3)) == cases[i].result, "%s",
                cases[i].text);
}

TEST(integers_stay_exact_and_overflow_goes_on_as_reals) {
    const int64_t odd = (1LL << 60) + 1;
    assert_int_equal(number_to_integer(compute("N0*4/2-N1", odd, odd)), odd);
    assert_int_equal(number_to_integer(compute("max(N0,N1)*1e0", odd - 1, odd)), odd);
    assert_int_equal(number_to_integer(compute("1152921504606846977", 0, 0)), odd);
    assert_int_equal(number_to_integer(compute("N1*#/N0", 1LL << 40, 1LL << 41)), 4000000000);
    assert_int_equal(number_to_integer(compute("N0+N1", INT64_MAX, 1)), INT64_MAX);
    assert_int_equal(number_to_integer(compute("N0*N1", INT64_MAX, -2)), INT64_MIN);
    assert_true(number_to_real(compute("N0/N1", INT64_MIN, -1)) == 0x1p63);
    assert_int_equal(number_to_integer(compute("N0 > N1", odd, odd - 1)), 1);
    assert_int_equal(number_to_integer(compute("N0 if N1 else 0.5", odd, 1)), odd);
    assert_int_equal(number_to_integer(compute("N0/N1", -7, 2)), -3);
    assert_int_equal(number_to_integer((struct number){.is_real = true, .real = NAN}), 0);
}

TEST(names_may_hold_any_character) {
    const char *names[] = {"a", "A", "b", "a-b", "max_rate", "min", "perf::CPU-CLOCK"};
    const double values[] = {1, 10, 100, 1000, 1e4, 1e5, 1e6};
    papillon_formula_t *formula;
    assert_ok(papillon_formula_compile("a + A + B + a-b + min(max_rate, min) + perf::cpu-clock",
                                       names, COUNT(names), &formula));
    assert_true(papillon_formula_evaluate(formula, values) == 1011111);
    papillon_formula_free(formula);
    assert_fails(papillon_formula_compile("a + bb", names, COUNT(names), &formula), PAPI_EINVAL,
                 "unknown name at column 5");
    assert_null(formula);
}

TEST(an_unknown_value_is_not_hidden) {
    papillon_formula_t *formula;
    assert_ok(papillon_formula_compile("max(min(N0, 1), 0)", NULL, 1, &formula));
    assert_true(isnan(papillon_formula_evaluate(formula, (double[]){NAN})));
    papillon_formula_free(formula);
}

TEST(an_unknown_value_matters_only_where_it_could_change_the_result) {
    const struct {
        const char *text;
        double result;
    } cases[] = {{"N0 > 1", NAN},         {"N0 & 0", 0},           {"1 & N0", NAN},
                 {"N0 | -2", 1},          {"0 | N0", NAN},         {"N0 xor 1", NAN},
                 {"1 if N0 else 2", NAN}, {"N0 if 0 else 2", 2},   {"3 if 1 else 1/0", 3},
                 {"d_ratio(N0, 0)", NAN}, {"d_ratio(1, N0)", NAN}, {"d_ratio(1, 0)", 0}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        papillon_formula_t *formula;
        assert_ok(papillon_formula_compile(cases[i].text, NULL, 1, &formula));
        double result = papillon_formula_evaluate_strictly(formula, (double[]){NAN});
        require(isnan(cases[i].result) ? isnan(result) : result == cases[i].result, "%s",
                cases[i].text);
        papillon_formula_free(formula);
    }
}

static const char *name_variable(size_t variable, void *names) {
    return ((const char **)names)[variable];
}

TEST(text_leaves_out_branches_that_are_never_taken) {
    const char *cases[][2] = {{"((N0)) * (N1 + N0) - (N0 - N1)", "a * (b + a) - (a - b)"},
                              {"2 * (N2 if 1 < 1 else N0 + 1 if 2 > 0 & 1 else N2)", "2 * (a + 1)"},
                              {"min(N0 if N1 > 0 else 0, 1e3)", "min(a if b > 0 else 0, 1e3)"},
                              {"N0 if 1 / 0 else N1", "a if 1 / 0 else b"},
                              {"N0 if N2 else N1", NULL}};
    const char *names[] = {"a", "b", NULL};
    for (size_t i = 0; i < COUNT(cases); i++) {
        papillon_formula_t *formula;
        char *text;
        assert_ok(papillon_formula_compile(cases[i][0], NULL, 3, &formula));
        if (cases[i][1]) {
            assert_ok(papillon_formula_text(formula, name_variable, names, &text));
            assert_string_equal(text, cases[i][1]);
            free(text);
        } else {
            assert_fails(papillon_formula_text(formula, name_variable, names, &text), PAPI_EINVAL,
                         "variable 2");
        }
        papillon_formula_free(formula);
    }
}

TEST(postfix_is_described) {
    const struct {
        const char *text, *canonical;
        size_t count;
        bool is_sum, uses_frequency;
    } cases[] = {{"N0", "N0|", 1, true, false},
                 {"n1 N0 +", "N1|N0|+|", 2, true, false},
                 {"N0|N0|+|", "N0|N0|+|", 2, false, false},
                 {"N0|N1|+|", "N0|N1|+|", 3, false, false},
                 {"N0|N1|-|", "N0|N1|-|", 2, false, false},
                 {"N1|#|*N0|/", "N1|#|*|N0|/|", 2, false, true}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        papillon_formula_t *formula;
        assert_ok(formula_compile_postfix(cases[i].text, cases[i].count, &formula));
        assert_string_equal(formula_postfix(formula), cases[i].canonical);
        assert_int_equal(formula_is_sum(formula), cases[i].is_sum);
        assert_int_equal(formula_uses_frequency(formula), cases[i].uses_frequency);
        papillon_formula_free(formula);
    }
}

TEST(mistakes_are_explained) {
    const char *infix[][2] = {{"", "missing at the end"},
                              {"N0+", "missing at the end"},
                              {"N0 N1", "operators"},
                              {"(N0", "closing bracket is missing"},
                              {"N0)", "no opening one"},
                              {"N2", "beyond the 2 given"},
                              {"1,5*N0", "decimal mark"},
                              {"min(N0)", "two values"},
                              {"1e999", "too large"},
                              {"1.2.3", "malformed"},
                              {"cycles", "terms are N0"},
                              {"N0^2", "column 3"},
                              {"N0*#", "column 4"},
                              {"N99999999999999999999", "beyond"},
                              {"N0 if N1", "`else` is missing"},
                              {"N0 ifN1 else 1", "column 4"},
                              {"N0 <", "missing at the end"}};
    const char *postfix[][2] = {{"|", "value is missing"},
                                {"N0|N1|", "operator is missing"},
                                {"N0|+|", "fewer than two"},
                                {"N0|N1|if|", "fewer than three"}};
    papillon_formula_t *formula;
    for (size_t i = 0; i < COUNT(infix); i++)
        assert_fails(papillon_formula_compile(infix[i][0], NULL, 2, &formula), PAPI_EINVAL,
                     infix[i][1]);
    for (size_t i = 0; i < COUNT(postfix); i++)
        assert_fails(formula_compile_postfix(postfix[i][0], 2, &formula), PAPI_EINVAL,
                     postfix[i][1]);
    assert_fails(papillon_formula_compile(NULL, NULL, 0, &formula), PAPI_EINVAL, "`text`");
    assert_fails(papillon_formula_compile("1", NULL, 0, NULL), PAPI_EINVAL, "`formula`");
}

static const char *repeated(const char *piece) {
    static char text[100000];
    for (size_t i = 0; i < sizeof text - 1; i++) text[i] = piece[i % strlen(piece)];
    return text;
}

TEST(limits_are_named) {
    papillon_formula_t *formula;
    assert_fails(formula_compile_infix(repeated("("), 0, &formula), PAPI_EINVAL, "64 levels");
    assert_fails(formula_compile_infix(repeated("-"), 0, &formula), PAPI_EINVAL, "64 levels");
    assert_fails(formula_compile_infix(repeated("1+"), 0, &formula), PAPI_EINVAL, "1024");
    assert_fails(papillon_formula_compile(repeated("1+"), NULL, 0, &formula), PAPI_EINVAL, "32768");
    assert_fails(formula_compile_infix(repeated("1 if 1 else "), 0, &formula), PAPI_EINVAL,
                 "64 values");
    assert_fails(formula_compile_postfix(repeated("1|"), 0, &formula), PAPI_EINVAL, "64 values");
}

static unsigned seed = 1;
static const double variables[] = {0, 7, -12, 1024};

static double write_expression(FILE *out, int depth, int binding);

static double write_conditional(FILE *out, int depth) {
    double taken = write_expression(out, depth, 1);
    fputs(" if ", out);
    double condition = write_expression(out, depth, 1);
    fputs(" else ", out);
    double other = write_expression(out, depth, 0);
    return condition != 0 ? taken : other;
}

static const struct {
    const char *function, *symbol;
    int binding;
} operators[] = {{"", "+", 5},     {"", "-", 5},    {"", "*", 6},        {"", "/", 6},
                 {"min", ",", 0},  {"max", ",", 0}, {"d_ratio", ",", 0}, {"", "<", 4},
                 {"", ">", 4},     {"", "<=", 4},   {"", ">=", 4},       {"", "&", 3},
                 {"", " xor ", 2}, {"", "|", 1},    {"", NULL, 0}};

static double write_operation(FILE *out, int depth, size_t choice) {
    double left = write_expression(out, depth, operators[choice].binding);
    fputs(operators[choice].symbol, out);
    double right = write_expression(out, depth, operators[choice].binding + 1);
    double quotient = right == 0 ? 0 : left / right;
    bool is_left = left != 0, is_right = right != 0;
    const double results[] = {
        left + right,        left - right,       left * right,  quotient,
        fmin(left, right),   fmax(left, right),  quotient,      (left < right),
        (left > right),      left <= right,      left >= right, is_left && is_right,
        is_left != is_right, is_left || is_right};
    return results[choice];
}

/* Writes a random expression with no more brackets than it needs, and returns its value. */
static double write_expression(FILE *out, int depth, int binding) {
    if (depth == 0 || rand_r(&seed) % 5 == 0) {
        int is_variable = rand_r(&seed) % 2, operand = rand_r(&seed) % 4;
        fprintf(out, is_variable ? "N%d" : "%d.5", operand);
        return is_variable ? variables[operand] : operand + 0.5;
    }
    /* Logic gives only 0 and 1, so half of the choices are kept for arithmetic. */
    size_t choices = rand_r(&seed) % 2 ? COUNT(operators) : 4,
           choice = (size_t)rand_r(&seed) % choices;
    bool has_brackets = *operators[choice].function || operators[choice].binding < binding;
    if (has_brackets) fprintf(out, "%s(", operators[choice].function);
    double value = operators[choice].symbol ? write_operation(out, depth - 1, choice)
                                            : write_conditional(out, depth - 1);
    if (has_brackets) fputc(')', out);
    return value;
}

TEST(random_expressions_agree_with_c_in_both_notations) {
    struct number numbers[COUNT(variables)];
    for (size_t i = 0; i < COUNT(variables); i++) numbers[i] = INTEGER((int64_t)variables[i]);
    for (int round = 0; round < 5000; round++) {
        char text[4096], *rewritten;
        FILE *out = fmemopen(text, sizeof text, "w");
        double expected = write_expression(out, 4, 0);
        fclose(out);
        papillon_formula_t *infix, *postfix, *again;
        assert_ok(papillon_formula_compile(text, NULL, COUNT(variables), &infix));
        assert_ok(formula_compile_postfix(formula_postfix(infix), COUNT(variables), &postfix));
        require(papillon_formula_evaluate(infix, variables) == expected, "%s", text);
        require(number_to_real(formula_evaluate(postfix, numbers, 0)) == expected, "%s", text);
        const char *names[] = {"N0", "N1", "N2", "N3"};
        assert_ok(papillon_formula_text(infix, name_variable, names, &rewritten));
        assert_ok(papillon_formula_compile(rewritten, NULL, COUNT(variables), &again));
        require(papillon_formula_evaluate(again, variables) == expected, "%s as %s", text,
                rewritten);
        free(rewritten);
        papillon_formula_free(again);
        papillon_formula_free(infix);
        papillon_formula_free(postfix);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(infix_has_the_usual_meaning),
        cmocka_unit_test(integers_stay_exact_and_overflow_goes_on_as_reals),
        cmocka_unit_test(names_may_hold_any_character),
        cmocka_unit_test(an_unknown_value_is_not_hidden),
        cmocka_unit_test(an_unknown_value_matters_only_where_it_could_change_the_result),
        cmocka_unit_test(text_leaves_out_branches_that_are_never_taken),
        cmocka_unit_test(postfix_is_described),
        cmocka_unit_test(mistakes_are_explained),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(random_expressions_agree_with_c_in_both_notations)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
