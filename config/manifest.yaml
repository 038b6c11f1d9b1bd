# The components, in the order of their indices. Put a site's changes in manifest.d/*.yaml.
version: 1
components:
  - name: perf_event
    library: perf_event.so
    description: CPU and kernel events through Linux perf_event
    init_class: before_threads
    enabled: true
    lazy: false
    options:
      keep_enabled: false
