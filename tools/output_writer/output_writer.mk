$(eval $(call data,tools/output_writer,$(BIN),tools/output_writer/papi_hl_output_writer.py))
