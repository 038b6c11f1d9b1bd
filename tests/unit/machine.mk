obj/tests/unit/test_cpu_facts: $(call common,topology)
obj/tests/unit/test_file_lines: $(PLUGIN_FILES)
FUZZ_INPUTS.file_numbers := common/plugin_files/lines.c common/topology/identity.c
