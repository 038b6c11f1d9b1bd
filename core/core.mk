# Those two files go into libraries of their own.
CORE_SOURCES := $(filter-out %/old_soname.c core/compat/static/%,$(call find,core,*.c)) \
    $(MEASURE_SOURCES) \
    $(foreach name,arena catalog event_tables json message prefault ticker,$(call find,common/$(name),*.c))
CORE_LIBS := -lyaml -ldl -lrt

flags.core/base/paths.c := -DVERSION='"$(VERSION)"' \
    -DLIB_TO_DATA='"$(call relative,$(LIB),$(DATA))"' -DLIB_TO_ETC='"$(call relative,$(LIB),$(ETC))"'

STAGED += $(LIBPAPI) $(LIB)/libpapi.so
$(LIBPAPI): $(srcdir)/core/exports.map
$(eval $(call shared_object,$(LIBPAPI),$(CORE_SOURCES),$(CORE_LIBS) \
    -Wl$(comma)-soname=$(notdir $(LIBPAPI)) -Wl$(comma)--no-undefined-version \
    -Wl$(comma)--version-script=$(srcdir)/core/exports.map))

$(LIB)/libpapi.so: $(LIBPAPI)
	$(call say,LN) ln -sf $(<F) $@
