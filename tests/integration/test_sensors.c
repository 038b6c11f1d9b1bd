/* The energy, sensor and steal-time plugins, over made-up /sys and /proc files. */
#include "support/check.h"
#include "support/child.h"
#include "support/named_set.h"
#include "support/places.h"
#include "support/sandbox.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define ZONE "/sys/class/powercap/intel-rapl:"
#define HWMON "/sys/class/hwmon/hwmon"
/* 2^32 - 1 steps of 61,035 nJ and of 15,258 nJ. */
#define INTEL_RANGE 262143328850LL
#define AMD_RANGE 65532610987LL

static void put(const char *zone, const char *file, const char *text) {
    char path[256];
    snprintf(path, sizeof path, ZONE "%s/%s", zone, file);
    write_file(path, "%s\n", text);
}

/* In one write of a fixed width, so that a reader in another thread never finds it empty. */
static void set_energy(const char *zone, long long microjoules) {
    char path[256];
    snprintf(path, sizeof path, ZONE "%s/energy_uj", zone);
    FILE *file = fopen(path, "r+");
    require(file, "cannot write %s", path);
    fprintf(file, "%15lld\n", microjoules);
    fclose(file);
}

static void make_zone(const char *zone, const char *name, long long range) {
    char text[32];
    snprintf(text, sizeof text, "%lld", range);
    put(zone, "name", name);
    put(zone, "max_energy_range_uj", text);
    put(zone, "energy_uj", "1000");
}

/* The kernel found package 1 first. */
static void make_intel(void) {
    cover_folder("/sys/class");
    make_zone("0", "package-1", INTEL_RANGE);
    make_zone("0:0", "dram", INTEL_RANGE);
    make_zone("1", "package-0", INTEL_RANGE);
    make_zone("1:0", "core", INTEL_RANGE);
    make_zone("1:1", "uncore", INTEL_RANGE);
    make_zone("2", "psys", INTEL_RANGE);
    put("1", "constraint_0_max_power_uw", "205500000");
    put("1", "constraint_0_power_limit_uw", "200000000");
    put("1", "constraint_1_power_limit_uw", "246000000");
}

static void make_amd(void) {
    cover_folder("/sys/class");
    make_zone("0", "package-0", AMD_RANGE);
    make_zone("0:0", "core", AMD_RANGE);
}

TEST(energy_goes_by_package_and_domain) {
    make_intel();
    int rapl = start_events("rapl", "PACKAGE_ENERGY:PACKAGE1", "DRAM_ENERGY:PACKAGE1",
                            "PACKAGE_ENERGY:PACKAGE0", "PP0_ENERGY:PACKAGE0", "PP1_ENERGY:PACKAGE0",
                            "psys_energy:package0");
    int powercap =
        start_events("powercap", "ENERGY_UJ:ZONE1", "ENERGY_UJ:ZONE1_SUBZONE0",
                     "ENERGY_UJ:ZONE0_SUBZONE1", "ENERGY_UJ:PSYS0", "MAX_ENERGY_RANGE_UJ:ZONE0");
    const char *zones[] = {"0", "0:0", "1", "1:0", "1:1", "2"};
    for (int i = 0; i < 6; i++) set_energy(zones[i], 1001 + i);
    assert_reads(rapl, 1000, 2000, 3000, 4000, 5000, 6000);
    assert_reads(powercap, 1, 2, 5, 6, INTEL_RANGE);
    assert_string_equal(info_of_event("rapl:::PACKAGE_ENERGY:PACKAGE0")->units, "nJ");

    union {
        long long bits;
        double watts;
    } design;
    assert_ok(PAPI_read(start_events("rapl", "THERMAL_SPEC:PACKAGE0"), &design.bits));
    assert_true(design.watts == 205.5);
}

static void be_made_by(const char *vendor) {
    write_file("cpuinfo", "processor\t: 0\nvendor_id\t: %s\n", vendor);
    cover_file("/proc/cpuinfo", "cpuinfo");
}

TEST(amds_chiplets_repeat_their_package) {
    be_made_by("AuthenticAMD");
    cover_folder("/sys/class");
    make_zone("0", "package-0-die-0", AMD_RANGE);
    make_zone("1", "package-0-die-1", AMD_RANGE);
    make_zone("1:0", "core", AMD_RANGE);
    make_zone("2", "package-1-die-3", AMD_RANGE);
    make_zone("3", "package-1-die-2", AMD_RANGE);
    int set = start_events("rapl", "PACKAGE_ENERGY:PACKAGE0", "PACKAGE_ENERGY:PACKAGE1");
    set_energy("0", 1007);
    set_energy("3", 1002);
    assert_reads(set, 7000, 2000);
    assert_int_equal(info_of_component("powercap")->num_native_events, 4);
}

TEST(dies_keep_apart) {
    be_made_by("GenuineIntel");
    cover_folder("/sys/class");
    make_zone("0", "package-0-die-0", INTEL_RANGE);
    make_zone("1", "package-0-die-1", INTEL_RANGE);
    int set = start_events("rapl", "PACKAGE_ENERGY:PACKAGE0_DIE0", "PACKAGE_ENERGY:PACKAGE0_DIE1");
    set_energy("1", 1007);
    assert_reads(set, 0, 7000);
}

TEST(amd_energy_is_carried_over_every_wrap) {
    make_amd();
    long long total = AMD_RANGE - 5, base = total;
    set_energy("0", total);
    int set = start_events("rapl", "PACKAGE_ENERGY:PACKAGE0");
    unsigned seed = 7;
    for (int step = 0; step < 300; step++) {
        total += (long long)rand_r(&seed) * 30; /* up to 0.98 of a turn */
        set_energy("0", total % AMD_RANGE);
        assert_reads(set, (total - base) * 1000);
        if (step % 50 == 0) assert_ok(PAPI_reset(set));
        if (step % 50 == 0) base = total;
    }
    assert_contains(info_of_event("rapl:::PP0_ENERGY:PACKAGE0")->long_descr, "one core");
    assert_int_equal(info_of_component("powercap")->num_native_events, 4);
}

TEST(register_steps_are_recovered) {
    make_amd();
    set_energy("0", 3 * 15258 / 1000);
    int set = start_events("rapl", "PACKAGE_ENERGY_CNT:PACKAGE0");
    set_energy("0", 4000000004LL * 15258 / 1000);
    assert_reads(set, 4000000001);
}

/* Two reports of a read: the first may be of one that began before the file changed. */
static void await_reads_of(const char *path) {
    int watcher = inotify_init1(IN_CLOEXEC);
    assert_true(inotify_add_watch(watcher, path, IN_ACCESS) >= 0);
    for (int i = 0; i < 2; i++) {
        struct inotify_event report;
        assert_int_equal(read(watcher, &report, sizeof report), sizeof report);
    }
    close(watcher);
}

TEST(turns_between_two_reads_are_not_lost) {
    make_amd();
    write_file("often.yaml", "components: [{name: powercap, options: {poll_seconds: 0.002}}]\n");
    setenv("PAPI_MANIFEST_PATH", "often.yaml", 1);
    int set = start_events("powercap", "ENERGY_UJ:ZONE0");
    unsetenv("PAPI_MANIFEST_PATH");
    long long step = AMD_RANGE / 3 * 2, total;
    for (int i = 1; i <= 5; i++) {
        set_energy("0", (1000 + i * step) % AMD_RANGE);
        await_reads_of(ZONE "0/energy_uj");
    }
    assert_ok(PAPI_stop(set, &total));
    assert_int_equal(total, 5 * step);
}

TEST(a_forked_child_leaves_energy_counting) {
    make_amd();
    int descriptors = count_open_descriptors(), status;
    int set = start_events("powercap", "ENERGY_UJ:ZONE0");
    if (fork() == 0) {
        PAPI_shutdown();
        _exit(0);
    }
    wait(&status);
    assert_int_equal(status, 0);
    set_energy("0", 1500);
    assert_reads(set, 500);
    PAPI_shutdown();
    assert_int_equal(count_open_descriptors(), descriptors);
}

static void count_wraps_in_the_child(void) {
    PAPI_shutdown();
    turns_between_two_reads_are_not_lost(NULL);
}

TEST(a_forked_child_watches_its_own_counters_wrap) {
    make_amd();
    start_events("powercap", "ENERGY_UJ:ZONE0");
    assert_true(succeeds_in_child(count_wraps_in_the_child));
}

static int switched_set;
static long long switched_total;

static void forbid_threads_and_waits(void) {
    struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_clone, 3, 0),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ, 435 /* clone3 */, 2, 0),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_futex, 1, 0),
                                  BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
                                  BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS)};
    child_needs(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    child_needs(
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT(rules), rules}) == 0);
}

static void stop_and_start(__attribute__((unused)) int signal_number) {
    long long energy = 0;
    child_needs(PAPI_stop(switched_set, &energy) == PAPI_OK);
    child_needs(PAPI_start(switched_set) == PAPI_OK);
    switched_total += energy;
}

static void switch_energy_in_a_handler(void) {
    switched_set = start_events("rapl", "PACKAGE_ENERGY:PACKAGE0");
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = stop_and_start}, NULL);
    forbid_threads_and_waits();
    for (int i = 1; i <= 100; i++) {
        set_energy("0", 1000 + i);
        raise(SIGUSR1);
    }
    child_needs(switched_total == 100000);
}

TEST(a_handler_starts_and_stops_energy_with_no_thread_and_no_wait) {
    make_amd();
    assert_true(succeeds_in_child(switch_energy_in_a_handler));
}

static const char *replacement;

static void count_after_descriptors_are_replaced(void) {
    enum { FIRST = 3, LAST = 40 };
    int set = start_events("powercap", "ENERGY_UJ:ZONE0", "MAX_ENERGY_RANGE_UJ:ZONE0");
    for (int number = FIRST; number <= LAST; number++) close(number);
    for (int number = FIRST; number <= LAST; number++)
        child_needs(open(replacement, O_RDONLY) == number);
    set_energy("0", 1500);
    long long values[2] = {0};
    child_needs(PAPI_stop(set, values) == PAPI_OK && values[0] == 500 && values[1] == AMD_RANGE);
    PAPI_shutdown();
    for (int number = FIRST; number <= LAST; number++) child_needs(lseek(number, 0, SEEK_CUR) == 0);
}

TEST(files_opened_in_place_of_ours_are_neither_counted_nor_closed) {
    write_file("data", "777777\n");
    const char *paths[] = {"data", ZONE "0/energy_uj"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        make_amd();
        replacement = paths[i];
        assert_true(succeeds_in_child(count_after_descriptors_are_replaced));
    }
}

TEST(power_limits_are_written) {
    make_intel();
    int set = start_events("powercap", "POWER_LIMIT_A_UW:ZONE0", "POWER_LIMIT_B_UW:ZONE0",
                           "MAX_POWER_A_UW:ZONE0");
    chmod(ZONE "1/constraint_1_power_limit_uw", 0444);
    obey_file_modes(true);
    assert_ok(PAPI_write(set, (long long[]){95000000, 246000000, 1}));
    assert_fails(PAPI_write(set, (long long[]){95000000, 5, 1}), PAPI_EPERM, "takes root");
    assert_fails(PAPI_write(set, (long long[]){7, -1, 1}), PAPI_EINVAL, "negative");
    assert_reads(set, 95000000, 246000000, 205500000);
}

TEST(unreadable_energy_gives_the_remedy) {
    make_amd();
    chmod(ZONE "0/energy_uj", 0);
    chmod(ZONE "0:0/energy_uj", 0);
    obey_file_modes(true);
    assert_int_equal(info_of_component("rapl")->disabled, PAPI_EPERM);
    assert_contains(info_of_component("rapl")->disabled_reason, "Permission denied; run as root");
    assert_contains(info_of_component("powercap")->partially_disabled_reason, "chmod o+r");
    assert_int_equal(info_of_component("powercap")->num_native_events, 2);
    assert_fails(PAPI_query_named_event("powercap:::ENERGY_UJ:ZONE0"), PAPI_EPERM,
                 ZONE "0/energy_uj");
}

TEST(absent_hardware_is_explained) {
    cover_folder("/sys/class");
    assert_contains(info_of_component("rapl")->disabled_reason, "modprobe intel_rapl_msr");
    assert_contains(info_of_component("coretemp")->disabled_reason, "no sensor");
    assert_contains(info_of_component("micpower")->disabled_reason, "Xeon Phi");
}

TEST(sensors_are_levels_and_never_stale) {
    cover_folder("/sys/class");
    write_file(HWMON "0/name", "k10temp\n");
    write_file(HWMON "0/temp1_label", "Tctl\n");
    write_file(HWMON "0/temp1_input", "45125\n");
    write_file(HWMON "0/temp2_input", "N/A\n");
    write_file(HWMON "10/in0_input", "1200\r\n");
    write_file(HWMON "10/fan1_input", "900");
    write_file(HWMON "10/energy1_input", "5000\n");
    write_file(HWMON "2/device/power1_average", "180000000\n");
    int set = start_events("coretemp", "hwmon0:temp1_input", "hwmon10:in0_input",
                           "hwmon10:fan1_input", "hwmon10:energy1_input", "hwmon2:power1_average");
    assert_int_equal(info_of_component("coretemp")->num_native_events, 5);
    assert_contains(info_of_event("coretemp:::hwmon0:temp1_input")->long_descr, "k10temp: Tctl");
    assert_reads(set, 45125, 1200, 900, 0, 180000000);
    write_file(HWMON "0/temp1_input", "-5500\n");
    write_file(HWMON "10/energy1_input", "5400\n");
    assert_reads(set, -5500, 1200, 900, 400, 180000000);
    assert_ok(PAPI_reset(set));
    assert_reads(set, -5500, 1200, 900, 0, 180000000);
    write_file(HWMON "0/temp1_input", "\n");
    write_file(HWMON "10/in0_input", "1100\n");
    assert_reads(set, -5500, 1100, 900, 0, 180000000);
    long long values[5];
    double shares[5];
    assert_ok(papillon_read_shares(set, values, shares));
    assert_true(values[0] == 0 && shares[0] == 0 && values[1] == 1100 && shares[1] == 1);
    write_file(HWMON "0/temp1_input", "30000\n");
    assert_reads(set, 30000, 1100, 900, 0, 180000000);
    write_file(HWMON "10/energy1_input", "\n");
    assert_fails(PAPI_read(set, values), PAPI_ESYS, "no longer");
}

TEST(card_power_lines_have_the_right_names) {
    cover_folder("/sys/class");
    write_file("/sys/class/micras/power", "1\n2\n3\n4\n5\n6\n7\n8 9 10\n11 12 13\n14 15 16\n");
    int set = start_events("micpower", "tot0", "tot1", "inst", "imax", "pcie", "c2x3", "c2x4",
                           "vccp:pwr", "vccp:cur", "vccp:volt", "vddg:pwr", "vddg:cur", "vddg:volt",
                           "vddq:pwr", "vddq:cur", "vddq:volt");
    assert_reads(set, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
    assert_int_equal(info_of_component("micpower")->num_native_events, 16);
    assert_string_equal(info_of_event("micpower:::vddq:cur")->units, "uA");
}

/* CPU 1 is offline, and each other has lost `ticks` times its number. */
static void write_stat(int ticks) {
    FILE *file = fopen("stat", "w");
    require(file, "cannot write stat");
    fprintf(file, "cpu  1 2 3 4 5 6 7 %d 9 10\n", 1000 * ticks);
    for (int cpu = 0; cpu < 256; cpu += cpu ? 1 : 2)
        fprintf(file, "cpu%d 1 2 3 4 5 6 7 %d 9 10\n", cpu, cpu * ticks);
    fprintf(file, "intr %5000d\nctxt 5\n", 1);
    fclose(file);
}

TEST(steal_time_is_in_microseconds) {
    write_stat(1);
    cover_file("/proc/stat", "stat");
    int set = start_events("stealtime", "CPU256", "TOTAL", "CPU1", "CPU3", "CPU26");
    write_stat(4);
    long long three_ticks = 3000000 / sysconf(_SC_CLK_TCK);
    assert_reads(set, 255 * three_ticks, 1000 * three_ticks, 0, 2 * three_ticks, 25 * three_ticks);
    assert_int_equal(info_of_component("stealtime")->num_native_events, 256);
}

TEST(one_library_serves_several_components) {
    make_intel();
    write_file("more.yaml", "components:\n"
                            "- {name: again, library: rapl.so, options: {poll_seconds: 1}}\n"
                            "- {name: wrong, library: rapl.so, options: {poll_seconds: 0}}\n");
    setenv("PAPI_MANIFEST_PATH", "more.yaml", 1);
    int again = start_events("again", "PACKAGE_ENERGY:PACKAGE0");
    make_zone("3", "package-2", INTEL_RANGE);
    set_energy("1", 1005);
    int rapl = start_events("rapl", "PACKAGE_ENERGY:PACKAGE0", "PACKAGE_ENERGY:PACKAGE2");
    assert_returns(PAPI_query_named_event("again:::PACKAGE_ENERGY:PACKAGE2"), PAPI_ENOEVNT);
    assert_contains(info_of_component("wrong")->disabled_reason, "poll_seconds");
    set_energy("1", 1012);
    assert_reads(again, 12000);
    assert_reads(rapl, 7000, 0);
}

/* Returns how many events the component lists. */
static int assert_needs_no_prefix(int component) {
    int code = PAPI_NATIVE_MASK, count = 0;
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, component) == PAPI_OK;
         step = PAPI_ENUM_EVENTS, count++) {
        PAPI_event_info_t info;
        assert_ok(PAPI_get_event_info(code, &info));
        const char *bare = strstr(info.symbol, ":::") + 3;
        int found = 0;
        require(PAPI_event_name_to_code(bare, &found) == PAPI_OK && found == code,
                "%s does not stand for %s; see unprefixed_names", bare, info.symbol);
    }
    return count;
}

static void note_patterns(const papillon_setting_t *setting, void *names) {
    if (strcmp(setting->key, "unprefixed_names") == 0 && strcmp(setting->origin, "default") != 0)
        sprintf(strchr(names, '\0'), "%s ", setting->component);
}

/* A component without that key is asked about every name. */
TEST(the_manifest_lets_every_listed_event_go_without_its_prefix) {
    make_intel();
    make_zone("3", "package-2-die-1", INTEL_RANGE);
    make_zone("3:0", "unheard-of", INTEL_RANGE);
    write_file(HWMON "0/temp1_input", "1\n");
    write_file(HWMON "12/device/power1_average", "1\n");
    write_file("/sys/class/micras/power", "1\n2\n3\n4\n5\n6\n7\n8 9 10\n11 12 13\n14 15 16\n");
    write_stat(1);
    cover_file("/proc/stat", "stat");
    char names[1024] = "";
    assert_ok(papillon_visit_settings(note_patterns, names));
    assert_contains(names, "powercap rapl coretemp net io stealtime");
    assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    for (char *name = strtok(names, " "); name; name = strtok(NULL, " ")) {
        int count = assert_needs_no_prefix(PAPI_get_component_index(name));
        bool is_made_up = strstr("powercap rapl coretemp net stealtime micpower", name);
        require(count > 0 || !is_made_up, "%s lists nothing", name);
    }
}

static int tidy_up(void **state) {
    unsetenv("PAPI_MANIFEST_PATH");
    obey_file_modes(false);
    return shut_library_down(state);
}

#define CASE(test) cmocka_unit_test_teardown(test, tidy_up)

int main(void) {
    enter_sandbox();
    const struct CMUnitTest tests[] = {
        CASE(energy_goes_by_package_and_domain),
        CASE(amds_chiplets_repeat_their_package),
        CASE(dies_keep_apart),
        CASE(amd_energy_is_carried_over_every_wrap),
        CASE(register_steps_are_recovered),
        CASE(turns_between_two_reads_are_not_lost),
        CASE(a_forked_child_leaves_energy_counting),
        CASE(a_forked_child_watches_its_own_counters_wrap),
        CASE(a_handler_starts_and_stops_energy_with_no_thread_and_no_wait),
        CASE(files_opened_in_place_of_ours_are_neither_counted_nor_closed),
        CASE(power_limits_are_written),
        CASE(unreadable_energy_gives_the_remedy),
        CASE(absent_hardware_is_explained),
        CASE(sensors_are_levels_and_never_stale),
        CASE(card_power_lines_have_the_right_names),
        CASE(steal_time_is_in_microseconds),
        CASE(one_library_serves_several_components),
        CASE(the_manifest_lets_every_listed_event_go_without_its_prefix)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
