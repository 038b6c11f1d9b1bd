$(eval $(call plugin,net,$(PLUGIN_FILES)))
