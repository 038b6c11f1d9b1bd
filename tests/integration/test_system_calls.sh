#!/bin/sh
# What each call asks of the kernel, with software events.
. "$SOURCE/tests/support/tap.sh"

# CALL THREADS EXPECTED: the system calls of 100 such calls, without those that get memory.
a_hundred_cost() {
    strace -o trace true 2>/dev/null || skip "strace is missing, or may not trace here"
    need_counting
    run 0 strace -o trace -e 'trace=!%memory' "$BUILD/obj/tests/programs/repeat_call" "$1" 100 "$2"
    equal "$(sed -n '/^getppid/,/^getppid/s/(.*//p' trace | grep -v getppid | sort | uniq -c | xargs)" "$3"
}

check a_hundred_cost read 0 '100 read'
check a_hundred_cost read 8 '100 read'
check a_hundred_cost reset 0 '100 read'
check a_hundred_cost accum 0 '100 read'
check a_hundred_cost start_stop 0 '200 ioctl 100 read'
check a_hundred_cost add 0 '100 perf_event_open'
