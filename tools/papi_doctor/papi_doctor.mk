$(eval $(call command,papi_doctor,$(call find,tools/papi_doctor,*.c),-ldl))

check-hardware: all
	@$(BIN)/papi_doctor --validate

.PHONY: check-hardware
