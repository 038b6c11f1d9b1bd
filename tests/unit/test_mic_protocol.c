#include "common/mic_protocol/protocol.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>

static unsigned char frame[MIC_MAX_FRAME];
static unsigned seed = 6;

static unsigned below(unsigned limit) { return (unsigned)rand_r(&seed) % limit; }

static const char *random_text(char *text, unsigned least) {
    unsigned length = least + below(20);
    for (unsigned i = 0; i < length; i++) text[i] = (char)(1 + below(255));
    text[length] = '\0';
    return text;
}

static mic_cursor_t encoded(const papi_event_t *event, bool is_mask) {
    mic_cursor_t cursor = mic_empty_body(frame);
    mic_put_event(&cursor, event, is_mask);
    return (mic_cursor_t){.bytes = cursor.bytes, .size = cursor.at};
}

TEST(random_events_come_back_whole_and_never_from_a_part) {
    for (int round = 0; round < 200; round++) {
        char texts[5 + PAPI_MAX_INFO_TERMS][24];
        const char *terms[PAPI_MAX_INFO_TERMS + 1] = {NULL};
        unsigned count = below(PAPI_MAX_INFO_TERMS + 1);
        for (unsigned i = 0; i < count; i++) terms[i] = random_text(texts[5 + i], 1);
        papi_event_t sent = {random_text(texts[0], 0),
                             random_text(texts[1], 0),
                             random_text(texts[2], 0),
                             .kind = (int)below(2),
                             .data_type = (int)below(4),
                             .scale = ldexp(below(1000) / 7.0, (int)below(200) - 100),
                             .note = random_text(texts[3], 0),
                             .formula = count ? random_text(texts[4], 1) : NULL,
                             .terms = terms};
        mic_cursor_t cursor = encoded(&sent, round % 2);
        mic_event_t got;
        assert_true(mic_get_event(&cursor, &got) && mic_is_used_up(&cursor));
        assert_true(got.is_mask == round % 2 && got.event.kind == sent.kind &&
                    got.event.data_type == sent.data_type && got.event.scale == sent.scale);
        assert_string_equal(got.event.name, sent.name);
        assert_string_equal(got.event.description, sent.description);
        assert_string_equal(got.event.units, sent.units);
        assert_string_equal(got.event.note, sent.note);
        if (count) assert_string_equal(got.event.formula, sent.formula);
        for (unsigned i = 0; i < count; i++) assert_string_equal(got.terms[i], terms[i]);
        assert_null(got.terms[count]);
        for (size_t size = 0; size < cursor.size; size++)
            assert_false(mic_get_event(&(mic_cursor_t){.bytes = cursor.bytes, .size = size}, &got));
    }
}

TEST(invalid_events_are_refused) {
    static char long_name[MIC_MAX_NAME + 2];
    memset(long_name, 'x', MIC_MAX_NAME + 1);
    const char *many[PAPI_MAX_INFO_TERMS + 2] = {NULL};
    for (int i = 0; i <= PAPI_MAX_INFO_TERMS; i++) many[i] = "x";
    const papi_event_t invalid[] = {{.name = long_name},
                                    {.kind = 2},
                                    {.data_type = -1},
                                    {.scale = NAN},
                                    {.formula = "N0"},
                                    {.terms = many + 1},
                                    {.formula = "N0", .terms = many}};
    for (size_t i = 0; i < COUNT(invalid); i++) {
        mic_cursor_t cursor = encoded(&invalid[i], false);
        mic_event_t got;
        require(!mic_get_event(&cursor, &got), "event %zu was accepted", i);
    }
}

TEST(a_frame_is_bounded) {
    mic_header_t header;
    for (uint32_t extra = 0; extra < 2; extra++) {
        mic_put_header(frame, (mic_header_t){MIC_MAX_FRAME - MIC_HEADER_SIZE + extra, 1, -5});
        assert_int_equal(mic_get_header(frame, &header), !extra);
        assert_true(header.code == -5);
    }
    mic_cursor_t cursor = {.bytes = frame, .size = 11};
    mic_put_u64(&cursor, 0x0102030405060708);
    mic_put_u32(&cursor, 9);
    assert_true(cursor.failed && cursor.at == 8);
    assert_memory_equal(frame, "\1\2\3\4\5\6\7\10", 8);
}

static int greeting(const char *text) {
    return mic_parse_greeting((const unsigned char *)text, strlen(text));
}

TEST(a_greeting_may_arrive_in_pieces) {
    assert_true(greeting("PAPI-M") == MIC_GREETING_UNFINISHED);
    assert_true(greeting("PAPI-MIC-AGENT 1") == MIC_GREETING_UNFINISHED);
    assert_int_equal(greeting("PAPI-MIC-AGENT 1\n"), 1);
    assert_int_equal(greeting("PAPI-MIC-AGENT 12\nand more"), 12);
    const char *others[] = {"\n", "PAPI-MIC-AGENT \n", "PAPI-MIC-AGENT 1\r\n",
                            "PAPI-MIC-AGENT 1\nx", "PAPI-MIC-AGENT 99999999999"};
    for (size_t i = 0; i < COUNT(others); i++) assert_true(greeting(others[i]) == MIC_NO_GREETING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_events_come_back_whole_and_never_from_a_part),
        cmocka_unit_test(invalid_events_are_refused), cmocka_unit_test(a_frame_is_bounded),
        cmocka_unit_test(a_greeting_may_arrive_in_pieces)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
