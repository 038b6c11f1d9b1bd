# Installing is copying the stage. A manifest that the site has edited is kept.

installed = $(DESTDIR)$(INSTALL_ROOT)/$(patsubst stage/%,%,$1)
SITE_MANIFEST := $(ETC)/papi/manifest.yaml
SHIPPED_MANIFEST := $(DATA)/papi/manifest.yaml
manifest_is_edited = { [ -e "$(call installed,$(SITE_MANIFEST))" ] && \
    ! cmp -s "$(call installed,$(SITE_MANIFEST))" "$(call installed,$(SHIPPED_MANIFEST))"; }
PLAIN_FILES = $(patsubst stage/%,%,$(filter-out $(SITE_MANIFEST),$(sort $(STAGED))))

# A link to libpfm4 gives way to a real file or folder of that name, which is not ours.
is_foreign = { case $$file in */libpfm.* | */perfmon) true ;; *) false ;; esac && \
    [ -e "$(call installed,$$file)" ] && [ ! -L "$(call installed,$$file)" ]; }

install: all
	@install -d "$(call installed,$(ETC)/papi/manifest.d)"
	@if $(manifest_is_edited); then \
	    echo "kept your manifest.yaml; the shipped one is $(call installed,$(SHIPPED_MANIFEST))"; \
	else install -m 644 $(SITE_MANIFEST) "$(call installed,$(SITE_MANIFEST))"; fi
	@set -e; for file in $(PLAIN_FILES); do \
	    target="$(call installed,$$file)"; \
	    install -d "$${target%/*}"; \
	    if $(is_foreign); then echo "kept $$target"; \
	    elif [ -L stage/$$file ]; then cp -PfT stage/$$file "$$target"; \
	    elif [ -x stage/$$file ]; then install -m 755 stage/$$file "$$target"; \
	    else install -m 644 stage/$$file "$$target"; fi; \
	done
	@[ ! -e $(LIB)/libpapi-static.a ] || \
	    sed -i 's|"$(abspath stage)/|"$(INSTALL_ROOT)/|' "$(call installed,$(LIB)/libpapi.a)"
	@echo "installed in $(DESTDIR)$(INSTALL_ROOT)"

uninstall:
	@$(manifest_is_edited) || rm -f "$(call installed,$(SITE_MANIFEST))"
	@for file in $(PLAIN_FILES); do $(is_foreign) || rm -f "$(call installed,$$file)"; done
	@for folder in $(patsubst stage/%,%,$(INCLUDE)/papillon $(DATA)/modulefiles/papillon $(DATA)/doc/papillon $(addsuffix /papi,$(LIB) $(DATA) $(ETC))); do \
	    [ ! -d "$(call installed,$$folder)" ] || find "$(call installed,$$folder)" -type d -empty -delete; \
	done

.PHONY: install uninstall
