$(eval $(call shared_object,obj/tests/sde/libsolver.so,tests/sde/solver.c $(LIB)/libsde.so,$$(rpath_to_lib)))
test-programs: obj/tests/sde/libsolver.so

obj/tests/integration/test_sde: $(LIB)/libsde.so
