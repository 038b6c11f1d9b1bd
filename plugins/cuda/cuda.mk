# The stand-ins and the GPU checks use these too.
CUPTI_INCLUDES := $(if $(and $(CUDA_FLAGS),$(CUPTI_FLAGS)), \
    $(CUPTI_FLAGS) $(CUDA_FLAGS) -idirafter $(srcdir)/plugins/cuda/for_c)
$(eval $(call plugin_with_headers,cuda,$(CUPTI_INCLUDES),$(call common,nvidia arena),-ldl))
flags.plugins/cuda/libraries.c += -DBUILD_TOOLKIT='"$(CUPTI_ROOT)"'
