$(eval $(call data,config,$(ETC)/papi,config/manifest.yaml))
# The manifest goes here too: `make install` tells by this copy whether the site has edited its own.
$(eval $(call data,config,$(DATA)/papi,$(filter-out %.mk,$(call find,config,*.*))))
