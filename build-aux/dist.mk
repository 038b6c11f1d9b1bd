# `make dist` packs the source tree, and `make distcheck` tries the result as a new user would.

DIST_NAME := papillon-$(VERSION)
# What git tracks or, in a tree that came from a tarball, the list that came with it.
list_dist_files = if [ -e .git ]; then git ls-files; else cat build-aux/dist-files; fi

# The same commit always gives the same bytes.
dist:
	@set -e; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; mkdir "$$work/$(DIST_NAME)"; \
	(cd $(srcdir) && $(list_dist_files)) >"$$work/files"; \
	tar -C $(srcdir) -cf "$$work/files.tar" --verbatim-files-from -T "$$work/files"; \
	tar -C "$$work/$(DIST_NAME)" -xf "$$work/files.tar"; \
	cp "$$work/files" "$$work/$(DIST_NAME)/build-aux/dist-files"; \
	time=$$(cd $(srcdir) && if [ -e .git ]; then git log -1 --format=%ct; else date -r configure +%s; fi); \
	tar -C "$$work" --sort=name --mtime=@$$time --owner=0 --group=0 --numeric-owner \
	    --mode=u=rwX,go=rX -I 'gzip -n' -cf $(DIST_NAME).tar.gz $(DIST_NAME)
	@echo "made $(DIST_NAME).tar.gz"

distcheck: dist
	@$(TEST_ENVIRONMENT) TARBALL='$(CURDIR)/$(DIST_NAME).tar.gz' TEST_TIMEOUT=1800 \
	    $(abs_srcdir)/tests/run-tests $(call chosen,$(call tests_in,tests/dist))

.PHONY: dist distcheck
