# libpapi links all of this library, and papi_stat what it needs.
MEASURE_SOURCES := $(call find,measure,*.c)
MEASURE := obj/measure.a
$(eval $(call archive,$(MEASURE),$(MEASURE_SOURCES)))
