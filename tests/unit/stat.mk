obj/tests/unit/test_turn_pool: $(call objects,tools/papi_stat/turn_pool.c measure/reading.c)
