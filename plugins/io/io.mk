$(eval $(call plugin,io,$(PLUGIN_FILES)))
