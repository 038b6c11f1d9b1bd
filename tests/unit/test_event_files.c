#include "definitions/event_file.h"
#include "support/check.h"
#include "support/places.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char seen[4096];
static const char *const cpus[] = {"skx", "intel-6-55", "generic", NULL};

#define note(...) snprintf(seen + strlen(seen), sizeof seen - strlen(seen), __VA_ARGS__)

static int note_place(const papillon_definition_t *definition, void *unused) {
    (void)unused;
    note("%s@%d/%zu ", definition->name, definition->line, definition->rank);
    return PAPI_OK;
}

static int note_meaning(const papillon_definition_t *d, void *unused) {
    (void)unused;
    note("%s %s %s", d->name, d->derived, d->postfix);
    for (size_t i = 0; i < d->term_count; i++) note(" [%s]", d->terms[i]);
    assert_null(d->terms[d->term_count]);
    if (*d->label || *d->description || *d->note || *d->units)
        note(" <%s|%s|%s|%s>", d->label, d->description, d->note, d->units);
    if (d->data_type == PAPI_DATATYPE_FP64) note(" real");
    if (d->value_type == PAPI_VALUETYPE_ABSOLUTE) note(" gauge");
    if (d->is_preset) note(" preset");
    return PAPI_OK;
}

static int visit_text(const char *text, papillon_definition_fn *visit) {
    seen[0] = '\0';
    write_file("events.csv", "%s", text);
    return event_file_visit("events.csv", cpus, visit, NULL);
}

static void expect_meaning(const char *text, const char *meaning) {
    assert_ok(visit_text(text, note_meaning));
    assert_string_equal(seen, meaning);
}

TEST(every_type_becomes_postfix) {
    expect_meaning("PRESET,X,NOT_DERIVED,a", "X NOT_DERIVED N0| [a] preset");
    expect_meaning("EVENT,X,DERIVED_ADD,a,b,c", "X DERIVED_ADD N0|N1|+|N2|+| [a] [b] [c]");
    expect_meaning("EVENT,X,DERIVED_SUB,a,b,c", "X DERIVED_SUB N0|N1|-|N2|-| [a] [b] [c]");
    expect_meaning("EVENT,X,DERIVED_PS,a,b", "X DERIVED_PS N1|#|*|N0|/| [a] [b]");
    expect_meaning("EVENT,X,DERIVED_ADD_PS,a,b,c",
                   "X DERIVED_ADD_PS N1|N2|+|#|*|N0|/| [a] [b] [c]");
    expect_meaning("EVENT,X,DERIVED_CMPD,a,b", "X DERIVED_CMPD N0| [a] [b]");
    expect_meaning("EVENT,X,DERIVED_POSTFIX,N0|2|*,a", "X DERIVED_POSTFIX N0|2|*| [a]");
    expect_meaning("EVENT,X,DERIVED_INFIX,max(N0, N1)/#,a,b",
                   "X DERIVED_INFIX N0|N1|max|#|/| [a] [b]");
}

TEST(fields_may_hold_commas) {
    expect_meaning(
        "EVENT,X,DERIVED_ADD,cpu/event=1,umask=2/u,mem:0x10/8:w,c:::p/a,b/",
        "X DERIVED_ADD N0|N1|+|N2|+| [cpu/event=1,umask=2/u] [mem:0x10/8:w] [c:::p/a,b/]");
    expect_meaning("EVENT,X,NOT_DERIVED,a,NOTE,'it's, so',UNITS,MB/s,LDESC,\"a, \"\"b\"\"\","
                   "SDESC,NOTE,TYPE,fp64,KIND,gauge",
                   "X NOT_DERIVED N0| [a] <NOTE|a, \"b\"|it's, so|MB/s> real gauge");
}

TEST(files_as_people_save_them_mean_the_same) {
    const char *forms[] = {
        "\xef\xbb\xbf# it's \"x\r\nCPU,skx\r\n\r\nEVENT,X,DERIVED_ADD,a,p/b,c/\r\n",
        "CPU knl\nCPU  icx skx\nEVENT,X,DERIVED_ADD,a,p/b,c/\nCPU snb\nEVENT,Y,NOT_DERIVED,a\n",
        "\"cpu skx\",,\nEVENT,X,DERIVED_ADD,a,p/b,c/\n",
        "CPU,skx\rEVENT,X,DERIVED_ADD,a,p/b,c/\r",
        "  cpu , SKX \n\t event ,\tX , derived_add , a\xc2\xa0, p/b,c/ \n",
        "sep=;\nCPU;skx;;;\n;;;;\nEVENT;X;DERIVED_ADD;a;p/b,c/;;\n",
        "CPU\tskx\t\nEVENT\tX\tDERIVED_ADD\ta\tp/b,c/\n",
        "\"# a, b\"\n\"CPU\",\"skx\",\"\"\n\"EVENT\",\"X\",\"DERIVED_ADD\",\"a\",\"p/b,c/\"\n"};
    for (size_t i = 0; i < COUNT(forms); i++)
        expect_meaning(forms[i], "X DERIVED_ADD N0|N1|+| [a] [p/b,c/]");
}

#define EVENT(name) "EVENT," name ",NOT_DERIVED,e\n"

TEST(cpu_lines_choose_sections) {
    assert_ok(
        visit_text(EVENT("ALL") "CPU,generic\n# both\nCPU,Intel-6-5[0-9]\nCPU,zen\n" EVENT(
                       "A") "CPU,sk\n" EVENT("B") "EVENT,not parsed\nCPU,icx,skx\n" EVENT("C"),
                   note_place));
    assert_string_equal(seen, "ALL@1/0 A@6/1 C@11/0 ");
    assert_ok(visit_text("CPU,skx\n" EVENT("A") "gpu,model\n" EVENT("B"), note_place));
    assert_string_equal(seen, "A@2/0 ");
    assert_ok(visit_text("CPU,zen\nPRESET,not parsed\nCPU,generic\n" EVENT("A"), note_place));
    assert_string_equal(seen, "A@4/2 ");
}

TEST(a_folder_is_visited_by_rank_then_name) {
    write_file("set/b.csv", "CPU,generic\n" EVENT("G2") "CPU,skx\n" EVENT("S"));
    write_file("set/a.csv", "CPU,generic\n" EVENT("G1"));
    write_file("set/a.csv~", "rubbish");
    write_file("set/._a.csv", "rubbish");
    char *folder = realpath("set", NULL);
    seen[0] = '\0';
    assert_ok(event_folder_visit(folder, cpus, note_place, NULL));
    free(folder);
    assert_string_equal(seen, "S@4/0 G1@2/2 G2@2/2 ");
    assert_fails(event_folder_visit("absent", cpus, note_place, NULL), PAPI_ESYS, "papi/absent");
}

static void expect_from_indexed(const char *index, const char *expected) {
    char folder[PATH_MAX];
    write_file("indexed/index", "%s", index);
    seen[0] = '\0';
    assert_ok(event_folder_visit(realpath("indexed", folder), cpus, note_place, NULL));
    assert_string_equal(seen, expected);
}

TEST(an_index_spares_only_the_files_that_it_knows_to_be_for_other_cpus) {
    write_file("indexed/a.csv", "CPU,skx\nEVENT,A,NOT_DERIVED,x\n");
    write_file("indexed/b.csv", "CPU,skx\nEVENT,B,NOT_DERIVED,x\n");
    write_file("indexed/new.csv", "CPU,skx\nEVENT,NEW,NOT_DERIVED,x\n");
    expect_from_indexed("a intel-6-5?\na knl\nb knl\ngone skx\n", "A@2/0 NEW@2/0 ");
    expect_from_indexed("a generic\nb knl\n", "A@2/0 B@2/0 NEW@2/0 ");
    expect_from_indexed("", "A@2/0 B@2/0 NEW@2/0 ");
}

TEST(mistakes_give_the_file_and_the_line) {
    const char *cases[][2] = {{"CUP,skx", "not \"CUP\""},
                              {"CPU,,", "name is missing"},
                              {"CPU,skx # server", "line of its own"},
                              {"EVENT", "name is missing"},
                              {"EVENT,X,ADD,a", "DERIVED_ADD"},
                              {"EVENT,X,DERIVED_ADD", "no event"},
                              {"EVENT,X,NOT_DERIVED,a,b", "one event"},
                              {"EVENT,X,NOT_DERIVED,a # why", "line of its own"},
                              {"EVENT,X,DERIVED_PS,a", "the cycles"},
                              {"EVENT,X,DERIVED_INFIX,N0+N1,a", "beyond the 1 given"},
                              {"EVENT,X,DERIVED_INFIX,(N0,a", "closing bracket"},
                              {"EVENT,X,NOT_DERIVED,cpu/event=1", "closing slash"},
                              {"EVENT,X,NOT_DERIVED,a,NOTE,one, two", "needs quotes"},
                              {"EVENT,X,NOT_DERIVED,a,NOTE,\"one", "not closed"},
                              {"EVENT,X,NOT_DERIVED,a,NOTE,\"a \"b\"\"", "double a quote"},
                              {"EVENT,X,NOT_DERIVED,a,TYPE,float", "FP64"},
                              {"EVENT,X,NOT_DERIVED,a,KIND,level", "GAUGE"},
                              {"EVENT,X,DERIVED_ADD,a,b,c,d,e,f,g,h,i,j,k,l,m", "more than 12"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, "#\r\n\n%s\n", cases[i][0]);
        assert_fails(visit_text(text, note_place), PAPI_EINVAL, cases[i][1]);
        assert_contains(papillon_error_detail(), "events.csv:3: ");
    }
}

TEST(unusable_files_are_refused) {
    assert_fails(event_file_visit("absent", cpus, note_place, NULL), PAPI_ESYS, "No such file");
    assert_fails(event_file_visit(".", cpus, note_place, NULL), PAPI_ESYS, "directory");
    write_file("wide", "\xff\xfe#%c", 0);
    assert_fails(event_file_visit("wide", cpus, note_place, NULL), PAPI_EINVAL, "UTF-16");
    write_file("long", "%*s", 70000, "");
    assert_fails(event_file_visit("long", cpus, note_place, NULL), PAPI_EINVAL, "64 KiB");
    write_file("large", "%*s", 17 << 20, "");
    assert_fails(event_file_visit("large", cpus, note_place, NULL), PAPI_EINVAL, "16 MiB");
    unlink("large");
}

TEST(any_text_survives_quoting) {
    unsigned seed = 1;
    for (int round = 0; round < 300; round++) {
        char text[16] = "x", quoted[32] = "x", line[80], meaning[80];
        for (size_t i = 1, at = 1; i < 12; i++) {
            quoted[at++] = text[i] = "\"',;/(# \tN"[rand_r(&seed) % 10];
            if (text[i] == '"') quoted[at++] = '"';
        }
        snprintf(line, sizeof line, "EVENT,X,NOT_DERIVED,a,NOTE,\"%sx\",UNITS,s", quoted);
        snprintf(meaning, sizeof meaning, "X NOT_DERIVED N0| [a] <||%sx|s>", text);
        expect_meaning(line, meaning);
    }
}

static int count_definition(const papillon_definition_t *definition, void *count) {
    *(int *)count += definition->is_preset;
    return PAPI_OK;
}

static int check_table(const char *name, void *tables) {
    int count = 0;
    assert_ok(papillon_visit_presets(name, count_definition, &count));
    require(count > 0, "%s is empty", name);
    ++*(int *)tables;
    return PAPI_OK;
}

static int stop(const papillon_definition_t *definition, void *count) {
    count_definition(definition, count);
    return 7;
}

TEST(the_installed_tables_can_be_visited) {
    int tables = 0, visits = 0;
    assert_ok(papillon_visit_preset_tables(check_table, &tables));
    assert_true(tables >= 2);
    assert_returns(papillon_visit_presets("GENERIC", stop, &visits), 7);
    assert_int_equal(visits, 1);
    assert_fails(papillon_visit_presets("../presets/generic", stop, &visits), PAPI_ENOEVNT,
                 "no preset table");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_becomes_postfix),
        cmocka_unit_test(fields_may_hold_commas),
        cmocka_unit_test(files_as_people_save_them_mean_the_same),
        cmocka_unit_test(cpu_lines_choose_sections),
        cmocka_unit_test(a_folder_is_visited_by_rank_then_name),
        cmocka_unit_test(an_index_spares_only_the_files_that_it_knows_to_be_for_other_cpus),
        cmocka_unit_test(mistakes_give_the_file_and_the_line),
        cmocka_unit_test(unusable_files_are_refused),
        cmocka_unit_test(any_text_survives_quoting),
        cmocka_unit_test(the_installed_tables_can_be_visited)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
