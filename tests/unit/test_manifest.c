#include "manifest/model.h"
#include "manifest/yaml_reader.h"
#include "support/check.h"
#include "support/places.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ALPHA "components:\n  - name: alpha\n"

static const char base[] =
    "version: 1\n"
    "absent: [cuda]\n" ALPHA "    library: a.so\n"
    "    options: {depth: 3, hosts: [x, y]}\n"
    "  - {name: beta, library: b.so, lazy: yes, init_class: before_threads}\n";
static struct manifest *manifest;

static int drop(__attribute__((unused)) void **state) {
    manifest_free(manifest);
    manifest = NULL;
    return 0;
}

/* Lays a site's file and a user's over the base. */
static int layers(const char *site, const char *user) {
    drop(NULL);
    manifest = calloc(1, sizeof *manifest);
    require(manifest, "out of memory");
    assert_ok(manifest_merge(manifest, "/base", base, strlen(base)));
    int status = manifest_merge(manifest, "/site", site, strlen(site));
    manifest->in_user_layers = true;
    if (status == PAPI_OK) status = manifest_merge(manifest, "/user", user, strlen(user));
    return status == PAPI_OK ? manifest_finish(manifest) : status;
}

static const struct manifest_entry *alpha(void) { return manifest_entry(manifest, 0); }

static int load(const char *path) {
    drop(NULL);
    setenv("PAPI_MANIFEST_PATH", path, 1);
    int status = manifest_load(&manifest);
    unsetenv("PAPI_MANIFEST_PATH");
    return status;
}

static const struct manifest_entry *last(void) {
    return manifest_entry(manifest, manifest_count(manifest) - 1);
}

TEST(later_layers_win_key_by_key) {
    assert_ok(layers(ALPHA "    enabled: false\n    options: {hosts: z}\n    description: A\n",
                     "components: [{name: gamma, library: g.so}, {name: ALPHA, lazy: on}]"));
    assert_int_equal(manifest_count(manifest), 3);
    assert_null(manifest_entry(manifest, 3));
    assert_string_equal(entry_name(alpha()), "alpha");
    assert_string_equal(entry_description(alpha()), "A");
    assert_string_equal(entry_disabled_by(alpha()), "/site:3");
    assert_true(entry_is_lazy(alpha()));
    assert_string_equal(entry_option(alpha(), "depth", 0), "3");
    assert_string_equal(entry_option(alpha(), "hosts", 0), "z");
    assert_null(entry_option(alpha(), "hosts", 1));
    assert_int_equal(entry_init_class(manifest_entry(manifest, 1)), INIT_BEFORE_THREADS);
    assert_int_equal(entry_init_class(last()), INIT_AFTER_THREADS);
    assert_false(entry_is_lazy(last()));
    assert_null(entry_disabled_by(last()));
}

TEST(files_as_people_type_them_work) {
    const char *const silent[] = {
        "", "# nothing\n", "---\n...\n", "\xef\xbb\xbf", "components:\n", "components: []", "{}"};
    for (size_t i = 0; i < COUNT(silent); i++) {
        assert_ok(layers(silent[i], ""));
        assert_null(entry_disabled_by(alpha()));
    }
    const char *const disabling[] = {
        "components: [{name: alpha, enabled: false}]",
        "\xef\xbb\xbf---\r\ncomponents:\r\n- name: alpha\r\n  enabled: No\r\n...\r\n",
        "Components:\n\n- Enabled: OFF  # why\n  NAME: 'Alpha'\nversion: \"1\"\n",
        "{\"components\": [{\"name\": \"alpha\", \"enabled\": \"false\"}]}",
        "%YAML 1.1\n---\nversion: 1.0\n---\ncomponents: [{name: alpha, enabled: 0}]",
        "components: [{name: beta, lazy: &no false}, {name: alpha, enabled: *no}]",
    };
    for (size_t i = 0; i < COUNT(disabling); i++) {
        assert_ok(layers(disabling[i], ""));
        require(entry_disabled_by(alpha()), "still on after %s", disabling[i]);
    }
}

TEST(mistakes_are_refused_with_file_line_and_remedy) {
    const char *const cases[][2] = {
        {ALPHA "    enabeld: no\n", "/site:3: unknown key `enabeld`; did you mean `enabled`?"},
        {"\ncomponent: []", "/site:2: unknown key `component`; did you mean `components`?"},
        {ALPHA "    enabled: flase\n", "/site:3: `enabled` must be true or false, not `flase`; "
                                       "did you mean `false`?"},
        {ALPHA "    enabled:\n", "/site:3: `enabled` must be true or false"},
        {ALPHA "    enabled: [no]\n", "/site:3: `enabled` must be true or false"},
        {ALPHA "    init_class: after\n", "/site:3: unknown init_class `after`; did you mean `af"},
        {ALPHA "    enabled: no\n    Enabled: yes\n", "/site:4: duplicate key `Enabled`; the first "
                                                      "is on line 3"},
        {ALPHA "  - name: alpha\n", "/site:3: duplicate component `alpha`"},
        {ALPHA "    options: {a: 1, A: 2}\n", "/site:3: duplicate option `A`"},
        {ALPHA "    enabled:no\n", "begins on line 3; check the indentation"},
        {ALPHA "\tenabled: no\n", "/site:3: this line has a tab"},
        {ALPHA "  - enabled: no\n", "/site:3: this component has no `name`"},
        {ALPHA "enabled: no\n", "/site:3: unknown key `enabled`"},
        {ALPHA "      enabled: no\n", "/site:3: mapping values are not allowed"},
        {ALPHA "    enabled:no\n", "that begins on line 3"},
        {ALPHA "    options:\n      enabled: no\n", "/site:4: `enabled` is under `options`"},
        {ALPHA "    options: [a]\n", "/site:3: `options` must be a mapping"},
        {ALPHA "    library: [a]\n", "/site:3: `library` must be a single value"},
        {ALPHA "    description: \"a\\0b\"\n", "/site:3: a value may not hold a null"},
        {ALPHA "# caf\xe9\n", "/site:3: in"},
        {ALPHA "    enabled:\xc2\xa0no\n", "has no-break spaces"},
        {"novel: 1\nversion: 2\n", "/site:2: this library reads `version: 1`, not `version: 2`"},
        {"components: [{name: alpah, enabled: no}]",
         "/site:1: unknown component `alpah`; did you mean `alpha`?"},
        {"components: [{name: 'a:b', library: x}]", "/site:1: `a:b` is no name"},
        {"components: [alpha]", "/site:1: each component must be a mapping"},
        {"components:\n  alpha: {enabled: no}", "/site:2: `components` must be a list"},
        {"- name: alpha", "/site:1: a manifest must be a mapping"},
        {"absent: cuda", "/site:1: `absent` must be a list"},
        {"components: *none", "/site:1: the alias `*none` follows no anchor"},
        {"components: &a [*a]", "/site:1: the alias `*a` is inside its own anchor"},
        {"\n%TAG ! x\n---\n", "/site:2: a manifest takes no %TAG"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(layers(cases[i][0], ""), PAPI_EINVAL, cases[i][1]);
}

TEST(a_lock_binds_users_but_not_the_site) {
    const char *off = ALPHA "    enabled: false\n    locked: true\n";
    const char *const changes[] = {"enabled: yes",          "locked: no",
                                   "library: mine.so",      "options: {depth: 4}",
                                   "options: {hosts: [x]}", "options: {a: }"};
    char text[200];
    for (size_t i = 0; i < COUNT(changes); i++) {
        snprintf(text, sizeof text, ALPHA "    %s\n", changes[i]);
        assert_fails(layers(off, text), PAPI_EINVAL, "since /site:4 locks this component");
    }
    assert_ok(
        layers(off, ALPHA "    enabled: no\n    library: a.so\n    options: {hosts: [x, y]}"));
    assert_string_equal(entry_disabled_by(alpha()), "/site:3");
    assert_ok(layers(ALPHA "    locked: true\n", ALPHA "    enabled: false\n"));
    assert_string_equal(entry_disabled_by(alpha()), "/user:3");
    snprintf(text, sizeof text, "%s---\n" ALPHA "    enabled: true\n", off);
    assert_ok(layers(text, ""));
    assert_null(entry_disabled_by(alpha()));
}

TEST(the_variable_disables_known_names_and_refuses_typos) {
    const char *const lists[] = {"alpha,beta", "beta:alpha", " ALPHA; cuda, Beta,\r"};
    for (size_t i = 0; i < COUNT(lists); i++) {
        assert_ok(layers("", ""));
        assert_ok(manifest_disable(manifest, "VARIABLE", lists[i]));
        assert_ok(manifest_finish(manifest));
        assert_string_equal(entry_disabled_by(alpha()), "VARIABLE");
        assert_string_equal(entry_disabled_by(last()), "VARIABLE");
    }
    assert_ok(manifest_disable(manifest, "VARIABLE", ""));
    assert_fails(manifest_disable(manifest, "VARIABLE", "cuda,betta"), PAPI_EINVAL,
                 "VARIABLE: unknown component `betta`; did you mean `beta`?");
}

TEST(options_are_read_by_type) {
    assert_ok(
        layers(ALPHA "    options: {fast: Yes, rate: 2.5e3, depth: , odd: '1,5', n: nan}", ""));
    int flag = 7;
    double number = 7;
    assert_ok(entry_option_flag(alpha(), "missing", &flag));
    assert_ok(entry_option_number(alpha(), "depth", 0, 9, &number));
    assert_fails(entry_option_flag(alpha(), "rate", &flag), PAPI_EINVAL, "/site:3: `rate` must");
    assert_fails(entry_option_number(alpha(), "rate", 0, 9.5, &number), PAPI_EINVAL, "0 to 9.5");
    assert_fails(entry_option_number(alpha(), "odd", 0, 9, &number), PAPI_EINVAL, "not `1,5`");
    assert_fails(entry_option_number(alpha(), "n", 0, 9, &number), PAPI_EINVAL, "not `nan`");
    assert_fails(entry_option_number(alpha(), "hosts", 0, 9, &number), PAPI_EINVAL, "/base:6");
    assert_true(flag == 7 && number == 7);
    assert_ok(entry_option_flag(alpha(), "fast", &flag));
    assert_ok(entry_option_number(alpha(), "rate", 0, 2500, &number));
    assert_true(flag == 1 && number == 2500);
    assert_string_equal(entry_option(alpha(), "hosts", 1), "y");
    assert_null(entry_option(alpha(), "hosts", 2));

    assert_ok(layers("", ""));
    assert_ok(entry_check_options(alpha(), NULL, NULL));
    assert_ok(entry_check_options(alpha(), (const char *[]){"hosts", "depth", NULL}, NULL));
    assert_fails(entry_check_options(alpha(), (const char *[]){"depth", "host", NULL}, NULL),
                 PAPI_EINVAL, "/base:6: unknown option `hosts`; did you mean `host`?");
    assert_fails(entry_check_options(alpha(), (const char *[]){NULL}, NULL), PAPI_EINVAL,
                 "are none");
}

/* `piece` may print its number. */
static int repeated(const char *head, const char *piece, int count, const char *tail) {
    static char text[MANIFEST_MAX_BYTES];
    char *end = stpcpy(text, head);
    for (int i = 0; i < count; i++) end += sprintf(end, piece, i);
    stpcpy(end, tail);
    return layers(text, "");
}

TEST(each_limit_is_exact) {
    const struct {
        const char *head, *piece, *tail;
        int most;
    } limits[] = {
        {"components:\n", "- {name: c%d, library: x}\n", "", MANIFEST_MAX_COMPONENTS - 2},
        {ALPHA "    options: {", "k%d: 1,", "}", MANIFEST_MAX_OPTIONS - 2},
        {ALPHA "    options: {k: [", "%d,", "]}", MANIFEST_MAX_ITEMS},
        {"absent: [", "&a%d x,", "]", YAML_MAX_ANCHORS},
        {"absent: [&a seven_b,", "*a ,", "]", YAML_MAX_ALIASED_BYTES / 8},
    };
    for (size_t i = 0; i < COUNT(limits); i++) {
        assert_ok(repeated(limits[i].head, limits[i].piece, limits[i].most, limits[i].tail));
        assert_fails(repeated(limits[i].head, limits[i].piece, limits[i].most + 1, limits[i].tail),
                     PAPI_EINVAL, "/site:");
    }
    assert_fails(repeated("", "[", 200000, ""), PAPI_EINVAL, "nested 8 deep at most");
    assert_fails(repeated("- &a [x]\n", "- [&b [*a, *a], &a [*b, *b]]\n", 100, ""), PAPI_EINVAL,
                 "aliases may stand for 256 KiB at most");
    write_file("big.yaml", "%*s", MANIFEST_MAX_BYTES, "");
    assert_ok(load("big.yaml"));
    write_file("big.yaml", "%*s", MANIFEST_MAX_BYTES + 1, "");
    assert_fails(load("big.yaml"), PAPI_EINVAL, "256 KiB at most");
}

TEST(the_path_takes_files_and_folders_in_order) {
    const char *const files[] = {"d/1.yaml",  "d/2.YML",  "d/3.yaml~",
                                 "d/.4.yaml", "d/README", "one"};
    for (size_t i = 0; i < COUNT(files); i++)
        write_file(files[i], "components: [{name: z, library: z.so, description: %s}]", files[i]);
    assert_ok(load("one::/dev/null: d/ "));
    assert_string_equal(entry_description(last()), "d/2.YML");
    assert_ok(load("d:one"));
    assert_string_equal(entry_description(last()), "one");

    assert_fails(load("d:missing"), PAPI_ESYS, "PAPI_MANIFEST_PATH: cannot read the manifest /");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_fails(load("pipe"), PAPI_EINVAL, "must be a regular file");
    write_file("d/5.ymal", "\n");
    assert_fails(load("d"), PAPI_EINVAL, "5.ymal: did you mean `.yaml`?");
}

TEST(a_library_is_found_beside_its_own_fragment) {
    char path[PATH_MAX];
    write_file("vendor/z.yaml", "components: [{name: z, library: z.so}]");
    write_file("user/z.yaml", "components: [{name: z, lazy: yes}]");
    assert_int_equal(symlink("vendor/z.yaml", "link.yaml"), 0);
    assert_ok(load("vendor:user"));
    assert_fails(entry_find_library(last(), path, sizeof path), PAPI_ESYS,
                 "vendor/z.yaml:1: cannot find the library z.so in /");
    write_file("vendor/z.so", "\n");
    const char *const routes[] = {"vendor:user", "link.yaml"};
    for (size_t i = 0; i < COUNT(routes); i++) {
        assert_ok(load(routes[i]));
        assert_ok(entry_find_library(last(), path, sizeof path));
        assert_int_equal(path[0], '/');
        assert_contains(path, "/vendor/z.so");
    }
    assert_returns(entry_find_library(last(), path, 8), PAPI_ESYS);
}

static void print_setting(const papillon_setting_t *setting, void *stream) {
    const char *slash = strrchr(setting->origin, '/');
    fprintf(stream, "%s.%s=%s@%s\n", setting->component, setting->key, setting->value,
            slash ? slash + 1 : setting->origin);
}

TEST(settings_come_with_their_origins) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    write_file("s.yaml", "components:\n- name: z\n  library: z.so\n  options:\n    k: [a, b]\n");
    setenv("PAPI_MANIFEST_PATH", "s.yaml", 1);
    setenv("PAPI_DISABLE_COMPONENTS", "z", 1);
    assert_ok(papillon_visit_settings(print_setting, stream));
    unsetenv("PAPI_DISABLE_COMPONENTS");
    fclose(stream);
    assert_contains(text, "z.library=z.so@s.yaml:3\n"
                          "z.description=@default\n"
                          "z.init_class=after_threads@default\n"
                          "z.enabled=false@PAPI_DISABLE_COMPONENTS\n"
                          "z.lazy=false@default\n"
                          "z.locked=false@default\n"
                          "z.options.k=a, b@s.yaml:5\n");
    free(text);
    assert_fails(papillon_visit_settings(NULL, NULL), PAPI_EINVAL, "visit");
}

/* Drops, doubles, changes or swaps one byte. */
static void mistype(char *text, unsigned *seed) {
    size_t length = strlen(text), at = (size_t)rand_r(seed) % (length - 1);
    char old = text[at];
    switch (rand_r(seed) % 4) {
    case 0: memmove(text + at, text + at + 1, length - at); break;
    case 1: memmove(text + at + 1, text + at, length - at + 1); break;
    case 2:
        text[at] = "abcdefghijklmnopqrstuvwxyz -_:;,.'\"\t\n[]{}*&!|>"[rand_r(seed) % 46];
        break;
    default: text[at] = text[at + 1], text[at + 1] = old;
    }
}

TEST(no_typo_leaves_a_component_on) {
    const char *const forms[] = {ALPHA "    enabled: false\n",
                                 "components: [{name: alpha, enabled: false}]\n"};
    unsigned seed = 1;
    int accepted = 0;
    for (int round = 0; round < 6000; round++) {
        char text[100];
        snprintf(text, sizeof text, "%s", forms[round % 2]);
        mistype(text, &seed);
        if (layers(text, "") != PAPI_OK) {
            assert_contains(papillon_error_detail(), "/site:");
            continue;
        }
        accepted++;
        require(entry_disabled_by(alpha()), "still on after:\n%s", text);
    }
    assert_in_range(accepted, 100, 2000);
}

TEST(the_distance_of_names_counts_edits) {
    assert_int_equal(papillon_name_distance("kitten", "SITTING"), 3);
    assert_int_equal(papillon_name_distance("perf_event", "PERF_EVENT"), 0);
    assert_int_equal(papillon_name_distance(NULL, "abc"), 3);
    unsigned seed = 2;
    for (int round = 0; round < 1000; round++) {
        char name[64] = "PAPI_TOT_INS:u=1";
        size_t slips = (size_t)round % 5;
        for (size_t i = 0; i < slips; i++) mistype(name, &seed);
        size_t distance = papillon_name_distance(name, "PAPI_TOT_INS:u=1");
        assert_int_equal(distance, papillon_name_distance("papi_tot_ins:U=1", name));
        assert_in_range(distance, (size_t)abs((int)strlen(name) - 16), 2 * slips);
    }
    static char one[1 << 20], other[1 << 20];
    memset(one, 'a', sizeof one - 1);
    memset(other, 'b', sizeof other - 1);
    assert_in_range(papillon_name_distance(one, other), 256, sizeof one);
    memset(other, 'A', sizeof other - 2);
    assert_int_equal(papillon_name_distance(one, other), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_layers_win_key_by_key),
        cmocka_unit_test(files_as_people_type_them_work),
        cmocka_unit_test(mistakes_are_refused_with_file_line_and_remedy),
        cmocka_unit_test(a_lock_binds_users_but_not_the_site),
        cmocka_unit_test(the_variable_disables_known_names_and_refuses_typos),
        cmocka_unit_test(options_are_read_by_type),
        cmocka_unit_test(each_limit_is_exact),
        cmocka_unit_test(the_path_takes_files_and_folders_in_order),
        cmocka_unit_test(a_library_is_found_beside_its_own_fragment),
        cmocka_unit_test(settings_come_with_their_origins),
        cmocka_unit_test(no_typo_leaves_a_component_on),
        cmocka_unit_test(the_distance_of_names_counts_edits),
    };
    return cmocka_run_group_tests(tests, NULL, drop);
}
