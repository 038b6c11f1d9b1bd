# core/measure uses the public interface alone, and is the one part of the core that is linked here.
$(foreach source,$(call find,tools/papi_stat,*.c),$(eval flags.$(source) := -I$(srcdir)/core/measure))
$(eval $(call command,papi_stat,$(call find,tools/papi_stat,*.c) $(call find,core/measure,*.c)))
