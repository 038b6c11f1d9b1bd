#include "support/sandbox.h"

#include "support/check.h"
#include "support/places.h"

#include <errno.h>
#include <linux/capability.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

static int refusal = ENOSYS;

static void raise_loopback(void) {
    struct ifreq loopback = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    int any_socket = socket(AF_INET, SOCK_DGRAM, 0);
    ioctl(any_socket, SIOCSIFFLAGS, &loopback);
    close(any_socket);
}

void enter_sandbox(void) {
    unsigned user = geteuid(), group = getegid();
    if (unshare(CLONE_NEWNS | CLONE_NEWNET | (user ? CLONE_NEWUSER : 0)) != 0 ||
        mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0) {
        refusal = errno;
        return;
    }
    if (user) {
        write_file("/proc/self/setgroups", "deny");
        write_file("/proc/self/uid_map", "0 %u 1", user);
        write_file("/proc/self/gid_map", "0 %u 1", group);
    }
    raise_loopback();
    refusal = 0;
}

void need_sandbox(void) {
    if (!refusal) return;
    print_message("# no private namespaces here: %s\n", strerror(refusal));
    skip();
}

void cover_folder(const char *folder) {
    need_sandbox();
    assert_return_code(mount("fixture", folder, "tmpfs", 0, NULL), errno);
}

void cover_file(const char *file, const char *replacement) {
    need_sandbox();
    assert_return_code(mount(replacement, file, NULL, MS_BIND, NULL), errno);
}

void obey_file_modes(bool obey) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[2] = {0};
    assert_return_code(syscall(SYS_capget, &header, sets), errno);
    unsigned overrides = 1U << CAP_DAC_OVERRIDE | 1U << CAP_DAC_READ_SEARCH;
    sets[0].effective = sets[0].permitted & ~(obey ? overrides : 0);
    assert_return_code(syscall(SYS_capset, &header, sets), errno);
}
