/* Which table a CPU gets, and what every table must be. test_preset_encodings.sh has the events. */
#include "definitions/event_file.h"
#include "events/preset_names.h"
#include "support/check.h"

#include <stdio.h>

/* A CPU's name, the tables that it gets in order of preference, and its fewest presets. */
static const struct cpu {
    const char *name, *tables;
    int fewest;
} cpus[] = {
    {"hsw", "hsw", 50},
    {"hsw_ep", "hsw", 50},
    {"skx", "skx", 53},
    {"clx", "skx", 53},
    {"icx", "icx", 37},
    {"spr", "spr", 39},
    {"knl", "knl", 26},
    {"amd64_fam17h_zen1", "amd64_fam17h_zen1", 23},
    {"amd64_fam17h_zen2", "amd64_fam17h_zen2", 16},
    {"amd64_fam19h_zen3", "amd64_fam19h_zen3", 27},
    {"amd64_fam19h_zen4", "amd64_fam19h_zen4", 30},
    {"amd64_fam1ah_zen5", "amd64_fam1ah_zen5", 30},
    {"generic", "generic", 10},
};

/* Models after a common prefix, and their tables. */
static const struct family {
    const char *prefix, *models, *tables;
} families[] = {
    {"GenuineIntel-6", "3C 3F 45 46", "hsw"},
    {"GenuineIntel-6", "3D 47 4F 56", "bdw"},
    {"GenuineIntel-6", "4E 55 5E 8E 9E A5 A6", "skx"},
    {"GenuineIntel-6", "6A 6C 7D 7E 8C 8D A7", "icx"},
    {"GenuineIntel-6", "8F", "spr"},
    {"GenuineIntel-6", "CF AD AE", "gnr"},
    {"GenuineIntel-6", "97 9A B7 BA BF", "adl gnr"},
    {"GenuineIntel-6", "AA AC B5", "mtl"},
    {"GenuineIntel-6", "BD C6", "lnl"},
    {"GenuineIntel-6", "57 85", "knl"},
    {"GenuineIntel-11", "1", "knc"},
    {"GenuineIntel-6", "AF B6", "srf"},
    {"GenuineIntel-6", "BE", "adl_n"},
    {"GenuineIntel-6", "3E 5C C5 CC 8", ""},
    {"GenuineIntel-19", "1", ""},
    {"AuthenticAMD-23", "31 47 60 71 90 A0", "amd64_fam17h_zen2"},
    {"AuthenticAMD-23", "1 8 11 18 20", "amd64_fam17h_zen1"},
    {"AuthenticAMD-23", "50", ""},
    {"AuthenticAMD-25", "0 1 8 21 30 44 50", "amd64_fam19h_zen3"},
    {"AuthenticAMD-25", "11 18 61 74 90 A0", "amd64_fam19h_zen4"},
    {"AuthenticAMD-26", "2 11 24 44 60 70 50 80 C0", "amd64_fam1ah_zen5"},
    {"arm-41", "d03", "arm_ac53"},
    {"arm-41", "d05 d46", "arm_ac55"},
    {"arm-41", "d07 d08", "arm_ac57"},
    {"arm-41", "d0b d0d d41 d44 d47 d48 d4b d4c", "arm_ac76"},
    {"arm-41", "d0c", "arm_n1"},
    {"arm-41", "d49", "arm_n2"},
    {"arm-41", "d40", "arm_v1"},
    {"arm-41", "d4f", "arm_v2"},
    {"arm-46", "001", "arm_a64fx"},
    {"arm-41", "d8e", "arm_n3"},
    {"arm-41", "d83 d84", "arm_v3"},
    {"arm-46", "003", "arm_monaka"},
    {"arm-c0", "ac3 ac4", "arm_ampereone"},
    {"arm-41", "d09 d81", ""},
    {"arm-48", "d01 d03", ""},
};

struct choice {
    char tables[256], last[64];
    int presets;
    int lines[PRESET_COUNT];
};

static int note_choice(const papillon_definition_t *definition, void *context) {
    struct choice *choice = context;
    const char *file = strrchr(definition->file, '/') + 1;
    size_t used = strlen(choice->tables);
    if (strcmp(file, choice->last) != 0)
        snprintf(choice->tables + used, sizeof choice->tables - used, "%s%.*s", used ? " " : "",
                 (int)strcspn(file, "."), file);
    snprintf(choice->last, sizeof choice->last, "%s", file);
    int index = preset_index_of(definition->name);
    require(definition->is_preset && index >= 0, "%s: %s is no preset", file, definition->name);
    choice->presets += choice->lines[index]++ == 0;
    return PAPI_OK;
}

static struct choice expect_tables(const char *cpu, const char *tables) {
    struct choice choice = {0};
    assert_ok(
        event_folder_visit("presets", (const char *[]){cpu, "any", NULL}, note_choice, &choice));
    require(strcmp(choice.tables, tables) == 0, "%s gets \"%s\", not \"%s\"", cpu, choice.tables,
            tables);
    return choice;
}

TEST(named_cpus_have_at_least_as_many_presets_as_in_papi) {
    for (const struct cpu *cpu = cpus; cpu < cpus + COUNT(cpus); cpu++) {
        int presets = expect_tables(cpu->name, cpu->tables).presets;
        require(presets >= cpu->fewest, "%s has only %d presets", cpu->name, presets);
    }
}

TEST(each_model_gets_its_tables) {
    for (const struct family *family = families; family < families + COUNT(families); family++)
        for (const char *model = family->models; *model; model += strspn(model, " ")) {
            int length = (int)strcspn(model, " ");
            char name[64];
            snprintf(name, sizeof name, "%s-%.*s-%s", family->prefix, length, model,
                     family->prefix[0] == 'a' ? "r1p0" : "B");
            expect_tables(name, family->tables);
            model += length;
        }
}

TEST(zen_6_borrows_nothing_that_only_zen_5_counts) {
    assert_true(expect_tables("AuthenticAMD-26-2-1", "amd64_fam1ah_zen5").lines[PAPI_L1_ICA_idx]);
    assert_false(expect_tables("AuthenticAMD-26-50-0", "amd64_fam1ah_zen5").lines[PAPI_L1_ICA_idx]);
}

static int check_fit(const papillon_definition_t *definition, void *context) {
    PAPI_event_info_t info;
    assert_in_range(definition->term_count, 1, COUNT(info.name));
    assert_in_range(strlen(definition->note), 0, sizeof info.note - 1);
    for (const char *const *term = definition->terms; *term; term++)
        require(strlen(*term) < PAPI_MAX_STR_LEN, "%s is too long for a client's buffer", *term);
    return note_choice(definition, context);
}

static int check_table(const char *table, void *count) {
    struct choice choice = {0};
    assert_ok(papillon_visit_presets(table, check_fit, &choice));
    require(choice.lines[PAPI_TOT_INS_idx] && choice.lines[PAPI_TOT_CYC_idx],
            "%s lacks instructions or cycles", table);
    ++*(int *)count;
    return PAPI_OK;
}

TEST(every_table_holds_presets_that_clients_can_show) {
    int tables = 0;
    assert_ok(papillon_visit_preset_tables(check_table, &tables));
    assert_true(tables >= 32);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(named_cpus_have_at_least_as_many_presets_as_in_papi),
        cmocka_unit_test(each_model_gets_its_tables),
        cmocka_unit_test(zen_6_borrows_nothing_that_only_zen_5_counts),
        cmocka_unit_test(every_table_holds_presets_that_clients_can_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
