# The manual, and the pages that are made from it and from the headers' comments.

$(eval $(call data,docs,$(DATA)/doc/papillon/docs,$(filter-out %.mk,$(call find,docs,*.*))))
STAGED += $(DATA)/doc/papillon/README.md $(DATA)/doc/papillon/LICENSE
$(DATA)/doc/papillon/README.md $(DATA)/doc/papillon/LICENSE: $(DATA)/doc/papillon/%: $(srcdir)/%
	$(call say,COPY) cp -f $< $@

PUBLIC_HEADERS := $(wildcard $(srcdir)/sdk/*.h $(srcdir)/sdk/papillon/*.h)
header_to_man := awk -v version=$(VERSION) -f $(srcdir)/build-aux/header-to-man.awk

STAGED += $(patsubst %,$(MAN)/man3/%.3,$(shell $(header_to_man) $(PUBLIC_HEADERS)))
$(MAN)/man3/%.3: $(PUBLIC_HEADERS) $(srcdir)/build-aux/header-to-man.awk
	$(call say,MAN) $(header_to_man) -v name=$* $(PUBLIC_HEADERS) >$@

# manual_page,NAME,SECTION,PAGE
define manual_page
STAGED += $(MAN)/man$2/$1.$2
$(MAN)/man$2/$1.$2: $(srcdir)/docs/$3.md $(srcdir)/build-aux/markdown-to-man.awk
	$$(call say,MAN) awk -v version=$(VERSION) -v name=$1 -v section=$2 \
	    -f $(srcdir)/build-aux/markdown-to-man.awk $$< >$$@
endef
$(eval $(call manual_page,papi-manifest,5,configuration))
$(eval $(call manual_page,papi-file-components,5,file-components))
$(eval $(call manual_page,papi-event-files,5,event-files))
$(eval $(call manual_page,papi-groups,5,metrics))
$(eval $(call manual_page,papi-report,5,report-format))
$(eval $(call manual_page,papi,7,api))
$(eval $(call manual_page,papi-events,7,events))
$(eval $(call manual_page,papi-regions,7,regions))
$(eval $(call manual_page,papi-sde,7,sde))
