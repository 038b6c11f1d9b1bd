#include "mic/devices.h"

#include "common/ascii.h"
#include "common/mic_protocol/protocol.h"
#include "mic/command.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CARDS "/sys/class/mic"
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

device_t devices[MAX_DEVICES];
size_t device_count;
int64_t time_out;

static device_t *device_named(const char *name, size_t length) {
    for (device_t *at = devices; at < devices + device_count; at++)
        if (ascii_span_is(name, length, at->name)) return at;
    return NULL;
}

device_t *device_of(const char *name, const char **event) {
    size_t length = strcspn(name, ":");
    *event = name + length + (name[length] == ':');
    return device_named(name, length);
}

/* A name becomes an argument of ssh, so it may look like neither an option nor shell syntax. */
static int add_device(const char *name, size_t length) {
    if (device_named(name, length)) return PAPI_OK;
    if (length > MAX_DEVICE_NAME || !strchr(LETTERS DIGITS, *name) ||
        strspn(name, LETTERS DIGITS "._-@") < length)
        return mic_fail(PAPI_EINVAL,
                        "`%.*s` in the option `devices` is no name for a device: it has up to %d "
                        "letters, digits and `._-@`, and begins with a letter or a digit",
                        (int)length, name, MAX_DEVICE_NAME);
    if (device_count == MAX_DEVICES)
        return mic_fail(PAPI_EINVAL, "there may be %d devices at most", MAX_DEVICES);
    device_t *device = &devices[device_count++];
    *device = (device_t){.lock = PTHREAD_MUTEX_INITIALIZER,
                         .request = malloc(MIC_MAX_FRAME),
                         .reply = malloc(MIC_MAX_FRAME)};
    memcpy(device->name, name, length);
    if (!device->request || !device->reply) return mic_fail(PAPI_ENOMEM, "out of memory");
    return command_for(device->name, device->command);
}

static int is_card(const struct dirent *entry) {
    const char *number = entry->d_name + strlen("mic");
    return strncmp(entry->d_name, "mic", strlen("mic")) == 0 && *number &&
           !number[strspn(number, DIGITS)];
}

static int add_cards(void) {
    struct dirent **cards = NULL;
    int count = scandir(CARDS, &cards, is_card, versionsort), result = PAPI_OK;
    for (int i = 0; i < count; i++) {
        if (result == PAPI_OK) result = add_device(cards[i]->d_name, strlen(cards[i]->d_name));
        free(cards[i]);
    }
    free(cards);
    return result;
}

static int add_named_devices(void) {
    static const char separators[] = ",; \t\r\n";
    int result = PAPI_OK;
    const char *names;
    for (size_t i = 0; (names = mic_host->option(mic_host, "devices", i)); i++)
        while (result == PAPI_OK && *(names += strspn(names, separators))) {
            size_t length = strcspn(names, separators);
            result = add_device(names, length);
            names += length;
        }
    return result;
}

int devices_find(void) {
    double seconds = 10;
    int result = mic_host->option_number(mic_host, "timeout", 0.1, 3600, &seconds);
    time_out = (int64_t)(seconds * NANOSECONDS + 0.5);
    if (result == PAPI_OK) result = add_cards();
    if (result == PAPI_OK) result = add_named_devices();
    if (result == PAPI_OK && device_count == 0)
        result =
            mic_fail(PAPI_ENOSUPP, "there is no Xeon Phi card in " CARDS
                                   "; name any other device in the manifest's option `devices`");
    if (result != PAPI_OK) devices_forget();
    return result;
}

void devices_forget(void) {
    while (device_count > 0) {
        device_t *device = &devices[--device_count];
        for (char **word = device->command; *word; word++) free(*word);
        free(device->catalog);
        free(device->request);
        free(device->reply);
    }
}

bool card_read(const device_t *device, const char *file, char *text) {
    char path[sizeof CARDS + sizeof device->name + CARD_TEXT_SIZE];
    snprintf(path, sizeof path, CARDS "/%s/%s", device->name, file);
    FILE *stream = fopen(path, "re");
    if (!stream) return false;
    bool has_word = fscanf(stream, "%31s", text) == 1;
    fclose(stream);
    return has_word;
}

int card_require_online(const device_t *device) {
    char state[CARD_TEXT_SIZE];
    if (!card_read(device, "state", state) || ascii_equal(state, "online")) return PAPI_OK;
    return mic_fail(PAPI_ECMP,
                    "%s: the card is offline: its state is `%s`, not `online`; boot it, such as "
                    "with `sudo micctrl --boot --wait %s`",
                    device->name, state, device->name);
}
