# The stand-ins for NVIDIA's libraries, where configure found their headers, and the checks that
# need a GPU. See docs/gpu.md.

ifneq ($(NVML_FLAGS),)
flags.tests/gpu/nvml.c := $(NVML_FLAGS)
$(eval $(call shared_object,obj/tests/gpu/nvml.so,tests/gpu/nvml.c))
test-programs: obj/tests/gpu/nvml.so
else
UNBUILT_SOURCES += tests/gpu/nvml.c
endif

CHECK_GPU := obj/tests/gpu/check_gpu
BENCH_GPU := obj/tests/bench/gpu
GPU_KERNELS := obj/tests/gpu/kernels.so
$(eval $(call program,$(CHECK_GPU),tests/gpu/check.c $(LIBPAPI),-ldl))

ifneq ($(CUPTI_INCLUDES),)
flags.tests/bench/gpu.c := $(CUPTI_INCLUDES)
$(eval $(call program,$(BENCH_GPU),tests/bench/gpu.c $(LIBPAPI),-ldl))
else
UNBUILT_SOURCES += tests/bench/gpu.c
endif

# The stand-in passes the host's half on to the real CUPTI, which from CUDA 13.2 on needs a driver.
# That version's header has dropped the combiner.
CUPTI_LIBRARY := $(if $(CUPTI_INCLUDES),$(firstword $(wildcard \
    $(addprefix $(CUPTI_ROOT)/,$(addsuffix /libcupti.so,lib64 lib extras/CUPTI/lib64 targets/*/lib)))))
CUDA_STANDIN_SOURCES := tests/gpu/driver.c tests/gpu/cupti.c
# CUPTI opens a library with RTLD_DEEPBIND, which the sanitizers refuse.
USABLE_CUPTI := $(if $(findstring -fsanitize,$(CFLAGS)),,$(CUPTI_LIBRARY))
ifneq ($(and $(USABLE_CUPTI),$(shell grep -ls CounterDataCombiner $(lastword $(CUPTI_FLAGS))/nvperf_host.h)),)
$(foreach source,$(CUDA_STANDIN_SOURCES),$(eval flags.$(source) := $(CUPTI_INCLUDES)))
$(eval $(call shared_object,obj/tests/gpu/cuda.so,$(CUDA_STANDIN_SOURCES), \
    $(CUPTI_LIBRARY) -Wl$(comma)-rpath$(comma)$(dir $(CUPTI_LIBRARY)) -ldl -lm))
test-programs: obj/tests/gpu/cuda.so $(CHECK_GPU) $(BENCH_GPU)
BENCHMARKS += bench-gpu-standin
else
UNBUILT_SOURCES += $(CUDA_STANDIN_SOURCES)
endif

$(GPU_KERNELS): $(srcdir)/tests/gpu/kernels.cu $(srcdir)/tests/gpu/kernels.h
	$(call say,NVCC) $(or $(NVCC),$(error configure found no nvcc)) -O2 -arch=all-major \
	    -I$(srcdir)/tests -shared -Xcompiler -fPIC $< -o $@

# These two need a GPU.
check-gpu: all $(CHECK_GPU) $(GPU_KERNELS)
	@$(CHECK_GPU) $(GPU_KERNELS)

bench-gpu: all $(BENCH_GPU) $(GPU_KERNELS)
	@$(BENCH_GPU) $(GPU_KERNELS)

bench-gpu-standin: all $(BENCH_GPU) obj/tests/gpu/cuda.so
	@echo 'GPU counters on the stand-in, whose calls take next to no time:'
	@$(foreach name,MAIN CUPTI PERFWORKS,PAPI_CUDA_$(name)=obj/tests/gpu/cuda.so) \
	    $(BENCH_GPU) obj/tests/gpu/cuda.so

.PHONY: check-gpu bench-gpu bench-gpu-standin

ifneq ($(NVTX_FLAGS),)
flags.tests/gpu/nvtx_ranges.c := $(NVTX_FLAGS)
$(eval $(call program,obj/tests/gpu/nvtx_ranges,tests/gpu/nvtx_ranges.c,-ldl))
test-programs: obj/tests/gpu/nvtx_ranges
else
UNBUILT_SOURCES += tests/gpu/nvtx_ranges.c
endif
