PLUGIN_FILES := $(LIB)/libpapi-plugin-files.a

STAGED += $(PLUGIN_FILES)
$(eval $(call archive,$(PLUGIN_FILES),$(call find,common/plugin_files,*.c)))
