$(eval $(call tool,papi_topdown_example,tools/topdown_example/topdown_example.c))
$(eval $(call data,tools/topdown_example,$(DATA)/papi/examples,tools/topdown_example/topdown_example.c))
