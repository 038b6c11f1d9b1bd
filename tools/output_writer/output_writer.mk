$(eval $(call data,tools/output_writer,$(BIN),tools/output_writer/papi_hl_output_writer.py))
$(eval $(call data,tools/output_writer,$(MAN)/man1,tools/output_writer/papi_hl_output_writer.py.1))
