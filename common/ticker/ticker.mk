# This library carries the ticker in it, so that its users link nothing more.
$(LIB)/libpapi-plugin-files.a: $(call objects,common/ticker/ticker.c)
