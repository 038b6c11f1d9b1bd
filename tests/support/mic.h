/* The devices mic0 and mic1, reached through tests/fixtures/mic/ssh. */
#ifndef TESTS_SUPPORT_MIC_H
#define TESTS_SUPPORT_MIC_H

#include <sys/types.h>

/* Shuts the library down, and starts it again with fresh devices and these options for mic. */
void use_devices(const char *options);
/* A cmocka setup: mic0 and mic1, with a time-out that no load reaches. */
int use_two_devices(void **state);

/* The readings of the device's WORK, GOOD, JOULES and HEAT. */
void set_dials(const char *device, const char *numbers);
/* Shell commands for its next logins; "" for none. */
void set_login(const char *device, const char *commands);

int connections_to(const char *device);
/* The process of the latest of those. */
pid_t agent_of(const char *device);
/* Waits for it to exit. */
void assert_ends(pid_t process);

#endif
