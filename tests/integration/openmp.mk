flags.tests/integration/test_openmp.c := -fopenmp
obj/tests/integration/test_openmp: LDLIBS += -fopenmp
