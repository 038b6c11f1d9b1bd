# The traffic of each network interface. Unlike /sys/class/net, this table follows the caller's
# network namespace.
if_absent: cannot find an interface in /proc/thread-self/net/dev; is /proc mounted?
if_denied: a security policy hides it from this user
events:
  - {name: "$1:rx:bytes", path: &table /proc/thread-self/net/dev, label: "*", column: 1, units: bytes,
     description: "Bytes received, with headers, on $1, by all processes."}
  - {name: "$1:rx:packets", path: *table, label: "*", column: 2,
     description: "Packets received on $1, by all processes."}
  - {name: "$1:rx:errors", path: *table, label: "*", column: 3,
     description: "Bad packets received on $1, by all processes."}
  - {name: "$1:rx:dropped", path: *table, label: "*", column: 4,
     description: "Packets received and dropped on $1, by all processes."}
  - {name: "$1:rx:fifo", path: *table, label: "*", column: 5,
     description: "Overruns of the receive buffer on $1, by all processes."}
  - {name: "$1:rx:frame", path: *table, label: "*", column: 6,
     description: "Packets received with a bad frame, length or checksum on $1, by all processes."}
  - {name: "$1:rx:compressed", path: *table, label: "*", column: 7,
     description: "Compressed packets received on $1, by all processes."}
  - {name: "$1:rx:multicast", path: *table, label: "*", column: 8,
     description: "Multicast packets received on $1, by all processes."}
  - {name: "$1:tx:bytes", path: *table, label: "*", column: 9, units: bytes,
     description: "Bytes sent, with headers, on $1, by all processes."}
  - {name: "$1:tx:packets", path: *table, label: "*", column: 10,
     description: "Packets sent on $1, by all processes."}
  - {name: "$1:tx:errors", path: *table, label: "*", column: 11,
     description: "Failures to send on $1, by all processes."}
  - {name: "$1:tx:dropped", path: *table, label: "*", column: 12,
     description: "Packets dropped before sending on $1, by all processes."}
  - {name: "$1:tx:fifo", path: *table, label: "*", column: 13,
     description: "Underruns of the send buffer on $1, by all processes."}
  - {name: "$1:tx:colls", path: *table, label: "*", column: 14,
     description: "Collisions while sending on $1, by all processes."}
  - {name: "$1:tx:carrier", path: *table, label: "*", column: 15,
     description: "Losses of the carrier while sending on $1, by all processes."}
  - {name: "$1:tx:compressed", path: *table, label: "*", column: 16,
     description: "Compressed packets sent on $1, by all processes."}
