obj/tests/unit/test_cpu_facts: $(TOPOLOGY)
obj/tests/unit/test_file_lines: $(PLUGIN_FILES)
FUZZ_INPUTS.file_numbers := sdk/files/lines.c core/topology/identity.c
