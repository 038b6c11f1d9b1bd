# What some of the tests need besides libpapi.
flags.tests/integration/test_openmp.c := -fopenmp
obj/tests/integration/test_openmp: LDLIBS += -fopenmp
obj/tests/programs/load_library obj/tests/integration/test_shortages: LDLIBS += -lpfm
obj/tests/programs/load_library: private LINK = $(CC) $(CFLAGS) -pthread -o $@ $(filter %.o %.a,$^)
obj/tests/integration/test_lock_gaps: LDLIBS += -Wl,--export-dynamic-symbol=in_constructor
