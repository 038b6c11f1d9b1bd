/* A preset that counts something else than in the PAPI 7.2 under $PAPI_PEER says so in its note,
 * and docs/compatibility.md names it and those that we lack. Most Arm tables need
 * PAPI_EVENT_TABLES. */
#include "definitions/event_file.h"
#include "support/check.h"
#include "support/places.h"
#include "unit/made_up_counts.h"

#include <stdio.h>
#include <stdlib.h>

static const struct model {
    const char *id, *name;
} models[] = {
#ifdef __x86_64__
    {"GenuineIntel-6-3F-2", "hsw_ep"},
    {"GenuineIntel-6-4F-1", "bdw_ep"},
    {"GenuineIntel-6-55-4", "skx"},
    {"GenuineIntel-6-57-1", "knl"},
    {"GenuineIntel-6-6A-6", "icx"},
    {"GenuineIntel-6-8F-8", "spr"},
    {"AuthenticAMD-23-1-2", "amd64_fam17h_zen1"},
    {"AuthenticAMD-23-31-0", "amd64_fam17h_zen2"},
    {"AuthenticAMD-25-1-1", "amd64_fam19h_zen3"},
    {"AuthenticAMD-25-11-1", "amd64_fam19h_zen4"},
#endif
    {"arm-41-d0b-r4p1", "arm_ac76"},
    {"arm-41-d0c-r3p1", "arm_n1"},
    {"arm-41-d40-r1p1", "arm_v1"},
    {"arm-41-d49-r0p3", "arm_n2"},
    {"arm-41-d4f-r0p1", "arm_v2"},
    {"arm-46-001-r1p0", "arm_a64fx"},
    {"arm-46-003-r0p0", "arm_monaka"},
};

static struct definitions ours, theirs;
static char manual[1 << 16];

static const struct line *line_named(const struct definitions *definitions, const char *name) {
    for (size_t i = 0; i < definitions->count; i++)
        if (strcmp(definitions->lines[i].name, name) == 0) return &definitions->lines[i];
    return NULL;
}

/* In PAPI a later line replaces an earlier one. */
static int keep_last(const papillon_definition_t *definition, void *context) {
    const struct line *earlier = line_named(context, definition->name);
    if (earlier) theirs.lines[earlier - theirs.lines] = theirs.lines[--theirs.count];
    return keep_definition(definition, context);
}

static void ignore_mistake(const char *left_out) { (void)left_out; }

/* Returns what is missing, or NULL. */
static const char *fault_in(struct cpu *cpu, const char *name) {
    const struct line *line = line_named(&ours, name);
    double value = 0, peer_value = -1;
    char quoted[80];
    snprintf(quoted, sizeof quoted, "`%s`", name + strlen("PAPI_"));
    if (line && is_left_to_the_kernel(line)) return NULL;
    value_of(cpu, &ours, name, &value);
    value_of(cpu, &theirs, name, &peer_value);
    bool differs = value != peer_value, is_noted = line && strstr(line->note, "PAPI 7.2");
    if (line && differs != is_noted)
        return differs ? "differs without a note" : "has a note, but does not differ";
    return differs && !strstr(manual, quoted) ? "is not in docs/compatibility.md" : NULL;
}

TEST(each_difference_from_papi_is_told) {
    char path[PATH_MAX];
    if (!getenv("PAPI_PEER")) skip();
    snprintf(path, sizeof path, "%s/share/papi/papi_events.csv", getenv("PAPI_PEER"));
    FILE *file = fopen(source_path("docs/compatibility.md"), "r");
    assert_in_range(fread(manual, 1, sizeof manual, file), 1, sizeof manual - 1);
    fclose(file);
    int faults = 0;
    for (const struct model *model = models; model < models + COUNT(models); model++) {
        bool is_arm = model->id[0] == 'a';
        struct cpu cpu = cpu_with_id(model->id, is_arm ? NULL : model->name);
        if (is_arm && !cpu.has_table) continue;
        ours.count = theirs.count = 0;
        assert_ok(
            event_folder_visit("presets", (const char *[]){cpu.id, NULL}, keep_definition, &ours));
        assert_ok(event_file_visit_sound_lines(path, (const char *[]){model->name, NULL}, keep_last,
                                               &theirs, ignore_mistake));
        assert_true(theirs.count > 15);
        for (const struct line *line = theirs.lines; line < theirs.lines + theirs.count; line++) {
            const char *fault = fault_in(&cpu, line->name);
            if (fault) print_error("%s: %s %s\n", model->name, line->name, fault);
            faults += fault != NULL;
        }
    }
    assert_int_equal(faults, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_difference_from_papi_is_told)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
