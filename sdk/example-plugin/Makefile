# Builds the plugin. For a Papillon that pkg-config does not find, set PKG_CONFIG_PATH to its
# lib/pkgconfig, or CPPFLAGS to -I and its include folder. Then try:
#
#     PAPI_MANIFEST_PATH=$PWD papi_command_line example:::minor_faults

NAME = example
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g -Wall -Wextra -Wno-missing-field-initializers
sdk = $(shell $(PKG_CONFIG) $1 papi-plugin)
sdk_folder = $(DESTDIR)$(or $(call sdk,--variable=$1),$(error pkg-config finds no papi-plugin))

# -z now binds symbols at load time, and so not inside a measured region or a signal handler.
$(NAME).so: $(NAME).c
	$(CC) $(CPPFLAGS) $(call sdk,--silence-errors --cflags) $(CFLAGS) -fPIC -fvisibility=hidden \
	    -shared -Wl,-z,now $(LDFLAGS) -o $@ $^ $(LDLIBS)

check: $(NAME).so
	papi_plugin_check $<

install: $(NAME).so
	install -D -m 755 $< "$(call sdk_folder,plugindir)/$<"
	install -D -m 644 $(NAME).yaml "$(call sdk_folder,manifestdir)/50-$(NAME).yaml"

clean:
	rm -f $(NAME).so

.PHONY: check install clean
