/* How the SDK's file helper finds numbers, wherever its buffer happens to cut the text. */
#include "common/plugin_files/lines.h"
#include "support/check.h"
#include "support/places.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const uint64_t ABSENT = 424242;

static uint64_t number_at(const char *label, unsigned line, unsigned column) {
    papi_file_event_t event = {.label = label, .line = line, .column = column};
    uint64_t value;
    int file = open("table", O_RDONLY), error = papi_files__read_number(&event, file, &value);
    close(file);
    assert_true(error == 0 || error == ENODATA);
    return error ? ABSENT : value;
}

TEST(only_whole_labels_and_whole_numbers_count) {
    write_file("table", "eth01: 1\n  eth0:2 3\r\n\nbad 4x 1.5 99999999999999999999\nlast\t-6");
    assert_int_equal(number_at("eth0", 0, 0), 2);
    assert_int_equal(number_at("eth0", 0, 1), 3);
    assert_int_equal(number_at(NULL, 4, 1), -6);
    assert_int_equal(number_at("eth0", 0, 2), ABSENT);
    assert_int_equal(number_at("eth", 0, 0), ABSENT);
    assert_int_equal(number_at(NULL, 2, 0), ABSENT);
    for (unsigned column = 0; column < 3; column++)
        assert_int_equal(number_at("bad", 0, column), ABSENT);
}

TEST(a_number_is_never_cut_short) {
    for (int width = 2030; width < 2070; width++) {
        write_file("table", "a%*d\nb 7\n", width, 1234567890);
        assert_int_equal(number_at("a", 0, 0), width < 2047 ? 1234567890 : ABSENT);
        assert_int_equal(number_at(NULL, 1, 1), 7);
    }
}

TEST(random_tables_read_back) {
    enum { LINES = 60 };
    unsigned seed = 11;
    for (int round = 0; round < 20; round++) {
        uint64_t numbers[LINES];
        FILE *file = fopen("table", "w");
        require(file, "cannot write the table");
        for (int line = 0; line < LINES; line++) {
            numbers[line] = (uint64_t)rand_r(&seed) << rand_r(&seed) % 34;
            int tail = rand_r(&seed) % (line % 10 ? 200 : 7000);
            fprintf(file, "row%d: 0 %" PRIu64 " %*d\n", line, numbers[line], tail, 0);
        }
        fclose(file);
        for (unsigned line = 0; line < LINES; line++) {
            char label[16];
            snprintf(label, sizeof label, "row%u", line);
            assert_int_equal(number_at(label, 0, 1), numbers[line]);
            assert_int_equal(number_at(NULL, line, 2), numbers[line]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_whole_labels_and_whole_numbers_count),
                                       cmocka_unit_test(a_number_is_never_cut_short),
                                       cmocka_unit_test(random_tables_read_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
