# These libraries carry the catalogue in them, so that their users link nothing more.
$(call common,perf) $(LIB)/libpapi-plugin-files.a: $(call objects,common/catalog/catalog.c)
