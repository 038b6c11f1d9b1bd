# The components, in the order of their indices. Put a site's changes in manifest.d/*.yaml.
version: 1
# PAPI's components that have no plugin here. PAPI_DISABLE_COMPONENTS may name them.
absent: [amd_smi, appio, bgpm, coretemp_freebsd, cuda, emon, example, host_micpower, infiniband,
  intel_gpu, libmsr, lmsensors, lustre, mx, nvml, pcp, perfctr, perfmon2, perfnec, powercap_ppc,
  rocm, rocm_smi, rocp_sdk, sde, sensors_ppc, vmware]
components:
  - name: perf_event
    library: perf_event.so
    description: CPU and kernel events through Linux perf_event
    init_class: before_threads
    enabled: true
    lazy: false
    options:
      keep_enabled: false
