# AMD's GPUs, as the kernel's Documentation/gpu/amdgpu/thermal.rst describes their files. The first
# star is the PCI address, and the second the number in /dev/dri.
if_absent: no GPU has sensors in /sys/bus/pci/drivers/amdgpu; this node has none, or its driver is not
  loaded
events:
  - {name: "card$2:busy", kind: gauge, units: "%",
     path: "/sys/bus/pci/drivers/amdgpu/*/drm/card*/device/gpu_busy_percent",
     description: "How busy the GPU $1 is."}
  - {name: "card$2:memory_busy", kind: gauge, units: "%",
     path: "/sys/bus/pci/drivers/amdgpu/*/drm/card*/device/mem_busy_percent",
     description: "How busy the memory of the GPU $1 is."}
  - {name: "card$2:memory_used", kind: gauge, units: bytes,
     path: "/sys/bus/pci/drivers/amdgpu/*/drm/card*/device/mem_info_vram_used",
     description: "Memory in use on the GPU $1."}
  - {name: "card$2:memory_total", kind: gauge, units: bytes,
     path: "/sys/bus/pci/drivers/amdgpu/*/drm/card*/device/mem_info_vram_total",
     description: "All memory of the GPU $1."}
  - {name: "card$2:power", kind: gauge, units: uW,
     path: ["/sys/bus/pci/drivers/amdgpu/*/drm/card*/device/hwmon/hwmon*/power1_average",
            "/sys/bus/pci/drivers/amdgpu/*/drm/card*/device/hwmon/hwmon*/power1_input"],
     description: "Power of the GPU $1."}
  - {name: "card$2:energy", units: uJ,
     path: "/sys/bus/pci/drivers/amdgpu/*/drm/card*/device/hwmon/hwmon*/energy1_input",
     description: "Energy of the GPU $1."}
  - {name: "card$2:temperature", kind: gauge, units: millidegrees C,
     path: "/sys/bus/pci/drivers/amdgpu/*/drm/card*/device/hwmon/hwmon*/temp1_input",
     description: "Temperature at the edge of the GPU $1."}
  - {name: "card$2:junction_temperature", kind: gauge, units: millidegrees C,
     path: "/sys/bus/pci/drivers/amdgpu/*/drm/card*/device/hwmon/hwmon*/temp2_input",
     description: "Temperature at the hottest point of the GPU $1."}
  - {name: "card$2:memory_temperature", kind: gauge, units: millidegrees C,
     path: "/sys/bus/pci/drivers/amdgpu/*/drm/card*/device/hwmon/hwmon*/temp3_input",
     description: "Temperature of the memory of the GPU $1."}
