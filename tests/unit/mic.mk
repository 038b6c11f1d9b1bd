FUZZ_INPUTS.mic_protocol := common/mic_protocol/protocol.c
obj/tests/unit/test_mic_protocol: $(call objects,$(FUZZ_INPUTS.mic_protocol))
