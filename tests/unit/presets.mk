COMPARING_TESTS := obj/tests/unit/test_vendor_encodings obj/tests/unit/test_peer_presets

$(COMPARING_TESTS): $(call objects,tests/unit/made_up_counts.c) $(call common,event_tables)
$(COMPARING_TESTS): LDLIBS += -lpfm
