# The power sensors of a Xeon Phi card, read on the card itself.
if_absent: there are no readings in /sys/class/micras/power, which only a Xeon Phi card has; from its
  host, count mic:::mic0:micpower:::tot0 and the like
if_denied: log in to the card as root, or run `chmod o+r /sys/class/micras/power` there
events:
  - {name: tot0, path: &sensors /sys/class/micras/power, line: 1, kind: gauge, units: uW,
     description: "Total power, averaged over time window 0."}
  - {name: tot1, path: *sensors, line: 2, kind: gauge, units: uW,
     description: "Total power, averaged over time window 1."}
  - {name: inst, path: *sensors, line: 3, kind: gauge, units: uW,
     description: "Total power at this instant."}
  - {name: imax, path: *sensors, line: 4, kind: gauge, units: uW,
     description: "Highest instantaneous power."}
  - {name: pcie, path: *sensors, line: 5, kind: gauge, units: uW,
     description: "Power through the PCI Express slot."}
  - {name: c2x3, path: *sensors, line: 6, kind: gauge, units: uW,
     description: "Power through the 2x3 connector."}
  - {name: c2x4, path: *sensors, line: 7, kind: gauge, units: uW,
     description: "Power through the 2x4 connector."}
  - {name: "vccp:pwr", path: *sensors, line: 8, column: 1, kind: gauge, units: uW,
     description: "Power of the core rail."}
  - {name: "vccp:cur", path: *sensors, line: 8, column: 2, kind: gauge, units: uA,
     description: "Current of the core rail."}
  - {name: "vccp:volt", path: *sensors, line: 8, column: 3, kind: gauge, units: uV,
     description: "Voltage of the core rail."}
  - {name: "vddg:pwr", path: *sensors, line: 9, column: 1, kind: gauge, units: uW,
     description: "Power of the uncore rail."}
  - {name: "vddg:cur", path: *sensors, line: 9, column: 2, kind: gauge, units: uA,
     description: "Current of the uncore rail."}
  - {name: "vddg:volt", path: *sensors, line: 9, column: 3, kind: gauge, units: uV,
     description: "Voltage of the uncore rail."}
  - {name: "vddq:pwr", path: *sensors, line: 10, column: 1, kind: gauge, units: uW,
     description: "Power of the memory rail."}
  - {name: "vddq:cur", path: *sensors, line: 10, column: 2, kind: gauge, units: uA,
     description: "Current of the memory rail."}
  - {name: "vddq:volt", path: *sensors, line: 10, column: 3, kind: gauge, units: uV,
     description: "Voltage of the memory rail."}
