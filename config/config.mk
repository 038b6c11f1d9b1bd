$(eval $(call data,config,$(ETC)/papi,config/manifest.yaml))
# The manifest goes here too: `make install` tells by this copy whether the site has edited its own.
$(eval $(call data,config,$(DATA)/papi,$(filter-out %.mk,$(call find,config,*.*))))

# See core/definitions/folder_index.h.
STAGED += $(DATA)/papi/presets/index
$(DATA)/papi/presets/index: $(wildcard $(srcdir)/config/presets/*.csv)
	$(call say,GEN) cd $(srcdir)/config/presets && grep '^CPU,' *.csv | sed 's/\.csv:CPU,/ /' >$(abspath $@)
