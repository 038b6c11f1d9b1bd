# The ports of InfiniBand, Omni-Path and RoCE adapters, under PAPI's names. The files are described
# in the kernel's Documentation/ABI/stable/sysfs-class-infiniband. The widths are those of the
# PortCounters attribute; an adapter with extended counters gives 64 bits for the first four.
if_absent: no port has counters in /sys/class/infiniband; this node has no such adapter, or its driver
  is not loaded
events:
  - {name: "$1_$2_ext:port_rcv_data", alias: "$1_$2:port_rcv_data",
     path: "/sys/class/infiniband/*/ports/*/counters/port_rcv_data",
     saturates: 32, units: 4-byte words, description: "Data received on port $2 of $1."}
  - {name: "$1_$2_ext:port_xmit_data", alias: "$1_$2:port_xmit_data",
     path: "/sys/class/infiniband/*/ports/*/counters/port_xmit_data",
     saturates: 32, units: 4-byte words, description: "Data sent on port $2 of $1."}
  - {name: "$1_$2_ext:port_rcv_packets", alias: "$1_$2:port_rcv_packets",
     path: "/sys/class/infiniband/*/ports/*/counters/port_rcv_packets",
     saturates: 32, description: "Packets received on port $2 of $1."}
  - {name: "$1_$2_ext:port_xmit_packets", alias: "$1_$2:port_xmit_packets",
     path: "/sys/class/infiniband/*/ports/*/counters/port_xmit_packets",
     saturates: 32, description: "Packets sent on port $2 of $1."}
  - {name: "$1_$2_ext:port_xmit_wait", alias: "$1_$2:port_xmit_wait",
     path: "/sys/class/infiniband/*/ports/*/counters/port_xmit_wait",
     saturates: 32, units: ticks, description: "Time in which data waited to be sent on port $2 of $1."}
  - {name: "$1_$2_ext:symbol_error", alias: "$1_$2:symbol_error",
     path: "/sys/class/infiniband/*/ports/*/counters/symbol_error",
     saturates: 16, description: "Minor errors of the link on port $2 of $1."}
  - {name: "$1_$2_ext:link_error_recovery", alias: "$1_$2:link_error_recovery",
     path: "/sys/class/infiniband/*/ports/*/counters/link_error_recovery",
     saturates: 8, description: "Recoveries of the link on port $2 of $1."}
  - {name: "$1_$2_ext:link_downed", alias: "$1_$2:link_downed",
     path: "/sys/class/infiniband/*/ports/*/counters/link_downed",
     saturates: 8, description: "Failed recoveries of the link on port $2 of $1."}
  - {name: "$1_$2_ext:port_rcv_errors", alias: "$1_$2:port_rcv_errors",
     path: "/sys/class/infiniband/*/ports/*/counters/port_rcv_errors",
     saturates: 16, description: "Bad packets received on port $2 of $1."}
  - {name: "$1_$2_ext:port_rcv_remote_physical_errors", alias: "$1_$2:port_rcv_remote_physical_errors",
     path: "/sys/class/infiniband/*/ports/*/counters/port_rcv_remote_physical_errors",
     saturates: 16, description: "Packets received that were marked as bad on port $2 of $1."}
  - {name: "$1_$2_ext:port_rcv_switch_relay_errors", alias: "$1_$2:port_rcv_switch_relay_errors",
     path: "/sys/class/infiniband/*/ports/*/counters/port_rcv_switch_relay_errors",
     saturates: 16, description: "Packets that could not be relayed on port $2 of $1."}
  - {name: "$1_$2_ext:port_xmit_discards", alias: "$1_$2:port_xmit_discards",
     path: "/sys/class/infiniband/*/ports/*/counters/port_xmit_discards",
     saturates: 16, description: "Packets dropped since the port was down or congested on port $2 of $1."}
  - {name: "$1_$2_ext:port_xmit_constraint_errors", alias: "$1_$2:port_xmit_constraint_errors",
     path: "/sys/class/infiniband/*/ports/*/counters/port_xmit_constraint_errors",
     saturates: 8, description: "Packets that a filter kept from being sent on port $2 of $1."}
  - {name: "$1_$2_ext:port_rcv_constraint_errors", alias: "$1_$2:port_rcv_constraint_errors",
     path: "/sys/class/infiniband/*/ports/*/counters/port_rcv_constraint_errors",
     saturates: 8, description: "Packets received that a filter dropped on port $2 of $1."}
  - {name: "$1_$2_ext:local_link_integrity_errors", alias: "$1_$2:local_link_integrity_errors",
     path: "/sys/class/infiniband/*/ports/*/counters/local_link_integrity_errors",
     saturates: 4, description: "Times that physical errors passed their threshold on port $2 of $1."}
  - {name: "$1_$2_ext:excessive_buffer_overrun_errors", alias: "$1_$2:excessive_buffer_overrun_errors",
     path: "/sys/class/infiniband/*/ports/*/counters/excessive_buffer_overrun_errors",
     saturates: 4, description: "Times that receive buffers overran repeatedly on port $2 of $1."}
  - {name: "$1_$2_ext:VL15_dropped", alias: "$1_$2:VL15_dropped",
     path: "/sys/class/infiniband/*/ports/*/counters/VL15_dropped",
     saturates: 16, description: "Management packets dropped on port $2 of $1."}
  - {name: "$1_$2_ext:$3", alias: "$1_$2:$3", path: "/sys/class/infiniband/*/ports/*/counters/*",
     description: "The counter $3 of port $2 of $1."}
  - {name: "$1_$2_ext:$3", alias: "$1_$2:$3", path: "/sys/class/infiniband/*/ports/*/hw_counters/*",
     description: "The driver's counter $3 of port $2 of $1."}
