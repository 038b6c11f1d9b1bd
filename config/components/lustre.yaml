# A Lustre client's traffic, for each mount. A line of the statistics appears with its first sample.
# They lie in /proc up to Lustre 2.11, and in debugfs after that. The short aliases are of a file
# system's first mount, and those with a slash are PAPI 7's.
if_absent: no Lustre file system is mounted, or its statistics are in /sys/kernel/debug/lustre, which
  only root may enter; an administrator can run `mount -o remount,mode=755 /sys/kernel/debug`
events:
  - {name: $1-$2_llread, alias: [$1_llread, $1-$2/stats_llread],
     path: &stats ["/proc/fs/lustre/llite/*-*/stats", "/sys/kernel/debug/lustre/llite/*-*/stats"],
     label: read_bytes, column: 6, zero_if_absent: true, units: bytes,
     description: "Bytes read from this mount of $1, by all processes."}
  - {name: $1-$2_llwrite, alias: [$1_llwrite, $1-$2/stats_llwrite],
     path: *stats,
     label: write_bytes, column: 6, zero_if_absent: true, units: bytes,
     description: "Bytes written to this mount of $1, by all processes."}
  - {name: $1-$2_open, alias: $1_open, path: *stats, label: open, zero_if_absent: true,
     description: "Files opened on this mount of $1, by all processes."}
  - {name: $1-$2_close, alias: $1_close, path: *stats, label: close, zero_if_absent: true,
     description: "Files closed on this mount of $1, by all processes."}
  - {name: $1-$2_getattr, alias: $1_getattr, path: *stats, label: getattr, zero_if_absent: true,
     description: "Queries of attributes on this mount of $1, by all processes."}
  - {name: $1-$2_fsync, alias: $1_fsync, path: *stats, label: fsync, zero_if_absent: true,
     description: "Calls of fsync on this mount of $1, by all processes."}
  # The label has blanks in older versions.
  - {name: "$1:$2:discarded_old", label: read but discarded, zero_if_absent: true, listed: false,
     path: &readahead ["/proc/fs/lustre/llite/*-*/read_ahead_stats",
                       "/sys/kernel/debug/lustre/llite/*-*/read_ahead_stats"]}
  - {name: "$1:$2:discarded_new", label: read_but_discarded, zero_if_absent: true, listed: false,
     path: *readahead}
  - {name: $1-$2_wrong_readahead, alias: [$1_wrong_readahead, $1-$2/stats_wrong_readahead],
     path: *readahead, formula: "$1:$2:discarded_old + $1:$2:discarded_new", units: pages,
     description: "Pages that were read ahead from $1 and dropped unused."}
