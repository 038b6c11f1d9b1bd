# Each folder is a library, which others link as $(call common,NAME).
$(foreach name,$(notdir $(patsubst %/,%,$(filter %/,$(wildcard $(srcdir)/common/*/)))), \
    $(eval $(call archive,$(call common,$(name)),$(call find,common/$(name),*.c))))
