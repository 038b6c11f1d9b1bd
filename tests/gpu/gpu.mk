# The stand-ins for NVIDIA's libraries, where configure found their headers. See docs/gpu.md.

ifneq ($(NVML_FLAGS),)
flags.tests/gpu/nvml.c := $(NVML_FLAGS)
$(eval $(call shared_object,obj/tests/gpu/nvml.so,tests/gpu/nvml.c))
test-programs: obj/tests/gpu/nvml.so
else
UNBUILT_SOURCES += tests/gpu/nvml.c
endif
