$(eval $(call plugin,micpower,$(PLUGIN_FILES)))
