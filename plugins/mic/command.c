#include "mic/command.h"

#include "common/ascii.h"
#include "mic/devices.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char PLACEHOLDER[] = "{device}";

struct builder {
    const char *device;
    char **words;
    size_t count;
};

static int add_word(struct builder *builder, const char *text, size_t length) {
    if (builder->count == MAX_COMMAND_WORDS)
        return mic_fail(PAPI_EINVAL, "the option `command` has over %d words", MAX_COMMAND_WORDS);
    const size_t placeholder = strlen(PLACEHOLDER);
    char *word = malloc(length + length / placeholder * MAX_DEVICE_NAME + 1);
    if (!word) return mic_fail(PAPI_ENOMEM, "out of memory");
    builder->words[builder->count++] = word;
    for (const char *end = text + length; text < end;) {
        if (ascii_prefix(text, PLACEHOLDER)) {
            word = stpcpy(word, builder->device);
            text += placeholder;
        } else {
            *word++ = *text++;
        }
    }
    *word = '\0';
    return PAPI_OK;
}

static int add_line(struct builder *builder, const char *line) {
    static const char spaces[] = " \t\r\n";
    if (strpbrk(line, "'\"\\|;<>&$"))
        return mic_fail(PAPI_EINVAL, "no shell reads the option `command`, so quotes and the like "
                                     "have no meaning in one line; write it as a list of words");
    int result = PAPI_OK;
    while (result == PAPI_OK && *(line += strspn(line, spaces))) {
        size_t length = strcspn(line, spaces);
        result = add_word(builder, line, length);
        line += length;
    }
    if (result != PAPI_OK || builder->count > 0) return result;
    return mic_fail(PAPI_EINVAL, "the option `command` is blank");
}

int command_for(const char *device, char **words) {
    struct builder builder = {device, words, 0};
    const char *word = mic_host->option(mic_host, "command", 0);
    if (!word) {
        /* ConnectTimeout ends an ssh whose program has exited while it was still connecting. */
        char line[128];
        snprintf(line, sizeof line,
                 "ssh -T -oBatchMode=yes -oConnectTimeout=%d {device} papi_mic_agent",
                 (int)(time_out / NANOSECONDS) + 1);
        return add_line(&builder, line);
    }
    if (!mic_host->option(mic_host, "command", 1) && access(word, F_OK) != 0)
        return add_line(&builder, word);
    int result = PAPI_OK;
    for (size_t i = 0; result == PAPI_OK && (word = mic_host->option(mic_host, "command", i)); i++)
        result = add_word(&builder, word, strlen(word));
    return result;
}
