$(eval $(call tool,papi_topdown_example,tools/topdown_example/topdown_example.c))
$(eval $(call data,tools/topdown_example,$(DATA)/papi/examples,tools/topdown_example/topdown_example.c))
$(eval $(call data,tools/topdown_example,$(MAN)/man1,tools/topdown_example/papi_topdown_example.1))
