REPORT_STYLE := $(abs_srcdir)/tools/papi_report/page.css

flags.tools/papi_report/html.c := -DSTYLE_FILE='"$(REPORT_STYLE)"'
obj/tools/papi_report/html.o: $(REPORT_STYLE)
$(eval $(call command,papi_report,$(call find,tools/papi_report,*.c) $(call common,topdown)))

FUZZ_INPUTS.report := $(addprefix tools/papi_report/,document.c span.c parser.c papi6.c \
    report_file.c columns.c merge.c nodes.c tally.c run.c) \
    common/command/failure.c $(call find,common/message,*.c) -ljansson
