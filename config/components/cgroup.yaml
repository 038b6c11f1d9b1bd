# The caller's job, as the kernel's Documentation/admin-guide/cgroup-v2.rst describes its files.
if_absent: this process is in no group of cgroup v2 under /sys/fs/cgroup; boot with
  systemd.unified_cgroup_hierarchy=1
events:
  - {name: CPU_TIME, path: $cgroup/cpu.stat, label: usage_usec, units: us,
     description: "CPU time of the job."}
  - {name: CPU_USER_TIME, path: $cgroup/cpu.stat, label: user_usec, units: us,
     description: "The part of that in user mode."}
  - {name: CPU_SYSTEM_TIME, path: $cgroup/cpu.stat, label: system_usec, units: us,
     description: "The part of that in the kernel."}
  - {name: CPU_THROTTLED_TIME, path: $cgroup/cpu.stat, label: throttled_usec, units: us,
     description: "Time for which the CPU quota held the job back."}
  - {name: CPU_THROTTLED_PERIODS, path: $cgroup/cpu.stat, label: nr_throttled,
     description: "Periods in which the job used up its CPU quota."}
  - {name: MEMORY, path: $cgroup/memory.current, kind: gauge, units: bytes,
     description: "Memory of the job, with its page cache."}
  - {name: MEMORY_PEAK, path: $cgroup/memory.peak, kind: gauge, units: bytes,
     description: "The most memory that the job has had since it began."}
  - {name: SWAP, path: $cgroup/memory.swap.current, kind: gauge, units: bytes,
     description: "Swap space that the job uses."}
  - {name: OOM_KILLS, path: $cgroup/memory.events, label: oom_kill,
     description: "Processes of the job that were killed for lack of memory."}
  - {name: IO_READ_BYTES, path: $cgroup/io.stat, key: rbytes, sum_lines: true, zero_if_absent: true, units: bytes,
     note: &stacked "A stacked device, such as LVM or RAID, can count again at each level",
     description: "Bytes that the job read from block devices."}
  - {name: IO_WRITE_BYTES, path: $cgroup/io.stat, key: wbytes, sum_lines: true, zero_if_absent: true, units: bytes,
     note: *stacked,
     description: "Bytes that the job wrote to block devices."}
  - {name: IO_READS, path: $cgroup/io.stat, key: rios, sum_lines: true, zero_if_absent: true,
     note: *stacked,
     description: "Reads of the job from block devices."}
  - {name: IO_WRITES, path: $cgroup/io.stat, key: wios, sum_lines: true, zero_if_absent: true,
     note: *stacked,
     description: "Writes of the job to block devices."}
  - {name: CPU_PRESSURE_SOME, path: $cgroup/cpu.pressure, label: some, key: total, units: us,
     description: "Time in which some task of the job waited for a CPU."}
  - {name: CPU_PRESSURE_FULL, path: $cgroup/cpu.pressure, label: full, key: total, units: us,
     description: "Time in which all active tasks of the job waited for a CPU."}
  - {name: MEMORY_PRESSURE_SOME, path: $cgroup/memory.pressure, label: some, key: total, units: us,
     description: "Time in which some task of the job waited for memory."}
  - {name: MEMORY_PRESSURE_FULL, path: $cgroup/memory.pressure, label: full, key: total, units: us,
     description: "Time in which all active tasks of the job waited for memory."}
  - {name: IO_PRESSURE_SOME, path: $cgroup/io.pressure, label: some, key: total, units: us,
     description: "Time in which some task of the job waited for I/O."}
  - {name: IO_PRESSURE_FULL, path: $cgroup/io.pressure, label: full, key: total, units: us,
     description: "Time in which all active tasks of the job waited for I/O."}
