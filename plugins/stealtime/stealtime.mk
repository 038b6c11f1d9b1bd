$(eval $(call plugin,stealtime,$(PLUGIN_FILES)))
