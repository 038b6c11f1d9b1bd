# The power management counters of an HPE Cray node, which are updated ten times a second.
if_absent: there is no /sys/cray/pm_counters, which only an HPE Cray compute node has
events:
  - {name: "PM_ENERGY:NODE", path: "/sys/cray/pm_counters/energy", units: J,
     description: "Energy of the node."}
  - {name: "PM_POWER:NODE", path: "/sys/cray/pm_counters/power", kind: gauge, units: W,
     description: "Power of the node."}
  - {name: "PM_ENERGY:CPU", path: "/sys/cray/pm_counters/cpu_energy", units: J,
     description: "Energy of the CPUs."}
  - {name: "PM_POWER:CPU", path: "/sys/cray/pm_counters/cpu_power", kind: gauge, units: W,
     description: "Power of the CPUs."}
  - {name: "PM_ENERGY:MEMORY", path: "/sys/cray/pm_counters/memory_energy", units: J,
     description: "Energy of the memory."}
  - {name: "PM_POWER:MEMORY", path: "/sys/cray/pm_counters/memory_power", kind: gauge, units: W,
     description: "Power of the memory."}
  - {name: "PM_ENERGY:ACC$1", path: "/sys/cray/pm_counters/accel*_energy", units: J,
     description: "Energy of accelerator $1."}
  - {name: "PM_POWER:ACC$1", path: "/sys/cray/pm_counters/accel*_power", kind: gauge, units: W,
     description: "Power of accelerator $1."}
  - {name: "PM_POWER_CAP:NODE", path: /sys/cray/pm_counters/power_cap, kind: gauge, units: W,
     description: "The node's power cap, or 0 for none."}
  - {name: "PM_TEMPERATURE:CPU$1", path: "/sys/cray/pm_counters/cpu*_temp", kind: gauge, units: degrees C,
     description: "Temperature of CPU $1."}
  - {name: PM_FRESHNESS, path: /sys/cray/pm_counters/freshness,
     description: "Updates of these counters."}
