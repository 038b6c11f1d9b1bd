$(eval $(call plugin,mic,plugins/mic_protocol/protocol.c))
