$(eval $(call plugin,coretemp,$(PLUGIN_FILES)))
