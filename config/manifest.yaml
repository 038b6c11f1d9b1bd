# The components, in the order of their indices. Put a site's changes in manifest.d/*.yaml.
version: 1
# PAPI's components that have no plugin here. PAPI_DISABLE_COMPONENTS may name them.
absent: [amd_smi, appio, bgpm, coretemp_freebsd, emon, example, host_micpower,
  intel_gpu, libmsr, lmsensors, mx, pcp, perfctr, perfmon2, perfnec, powercap_ppc,
  rocm, rocm_smi, rocp_sdk, sensors_ppc, vmware]
components:
  - name: perf_event
    library: perf_event.so
    description: CPU and kernel events through Linux perf_event
    init_class: before_threads
    enabled: true
    lazy: false
    options:
      keep_enabled: false
  - name: perf_event_uncore
    library: perf_event_uncore.so
    description: Memory controllers, shared caches and other system-wide PMUs
    init_class: after_threads
    enabled: true
    lazy: true
  - name: topdown
    library: topdown.so
    description: Where the pipeline's slots go
    init_class: after_threads
    enabled: true
    lazy: true
  - name: sysdetect
    library: sysdetect.so
    description: CPUs, caches and NUMA nodes, for the device queries
    unprefixed_names: []
    devices: [cpu]
    init_class: after_threads
    enabled: true
    lazy: true
  - name: powercap
    library: powercap.so
    description: Energy and power limits from Linux powercap
    unprefixed_names: ["*:ZONE*", "*:PSYS*"]
    init_class: after_threads
    enabled: true
    lazy: true
  - name: rapl
    library: rapl.so
    description: Energy of packages, cores and memory
    unprefixed_names: ["*:PACKAGE*"]
    init_class: after_threads
    enabled: true
    lazy: true
  - name: coretemp
    library: coretemp.so
    description: Temperatures, voltages, fans and power from Linux hwmon
    unprefixed_names: ["hwmon*"]
    init_class: after_threads
    enabled: true
    lazy: true
  - name: net
    library: files.so
    description: Traffic of each network interface
    unprefixed_names: ["*:rx:*", "*:tx:*"]
    init_class: after_threads
    enabled: true
    lazy: true
  - name: io
    library: io.so
    description: Input and output of this process
    unprefixed_names: ["?char", "sysc?", "*_bytes"]
    init_class: after_threads
    enabled: true
    lazy: true
  - name: stealtime
    library: stealtime.so
    description: Time that the hypervisor took from this virtual machine
    unprefixed_names: [TOTAL, "CPU[0-9]*"]
    init_class: after_threads
    enabled: true
    lazy: true
  - name: mic
    library: mic.so
    description: Events of Xeon Phi cards and other attached devices, from the host
    init_class: after_threads
    enabled: true
    lazy: true
  - name: micpower
    library: files.so
    description: Power sensors of a Xeon Phi card, read on the card
    unprefixed_names: ["tot?", inst, imax, pcie, "c2x?", "vccp:*", "vdd?:*"]
    init_class: after_threads
    enabled: true
    lazy: true
  - name: nvml
    library: nvml.so
    description: Energy, power and load of NVIDIA GPUs (not yet run on a GPU)
    unprefixed_names: ["*:device_[0-9]*:*"]
    devices: [nvidia_gpu]
    init_class: after_threads
    enabled: true
    lazy: true
  - name: cuda
    library: cuda.so
    description: Counters of NVIDIA GPUs (not yet run on a GPU)
    unprefixed_names: ["PAPI_CUDA_*", "*[a-z]__[a-z]*"]
    devices: [nvidia_gpu]
    init_class: after_threads
    enabled: true
    lazy: true

  - name: infiniband
    library: files.so
    description: Traffic and errors of InfiniBand ports
    unprefixed_names: ["*_[0-9]:port_*", "*_[0-9]_ext:*"]
    init_class: after_threads
    enabled: true
    lazy: true

  - name: lustre
    library: files.so
    description: Traffic of Lustre file systems
    unprefixed_names: ["*_llread", "*_llwrite", "*_wrong_readahead", "*_open", "*_close", "*_getattr",
      "*_fsync"]
    init_class: after_threads
    enabled: true
    lazy: true

  - name: cgroup
    library: files.so
    description: The job's CPU time, memory, I/O and pressure
    unprefixed_names: ["CPU_*TIME", "CPU_THROTTLED_*", MEMORY, MEMORY_PEAK, SWAP, OOM_KILLS, "IO_READ*",
      "IO_WRITE*", "*_PRESSURE_*"]
    init_class: after_threads
    enabled: true
    lazy: true

  - name: amdgpu
    library: files.so
    description: Load, memory, power and temperature of AMD GPUs
    unprefixed_names: ["card[0-9]*:*"]
    init_class: after_threads
    enabled: true
    lazy: true

  - name: cray_pm
    library: files.so
    description: Energy and power of an HPE Cray node
    unprefixed_names: ["PM_ENERGY:*", "PM_POWER*:*", "PM_TEMPERATURE:*", PM_FRESHNESS]
    init_class: after_threads
    enabled: true
    lazy: true

  - name: sde
    library: sde.so
    description: Events that the program's libraries define through libsde
    unprefixed_names: []
    init_class: after_threads
    enabled: true
    lazy: true
