REPORT_STYLE := $(abs_srcdir)/tools/papi_report/page.css

flags.tools/papi_report/page.c := -DSTYLE_FILE='"$(REPORT_STYLE)"'
obj/tools/papi_report/page.o: $(REPORT_STYLE)
$(eval $(call command,papi_report,$(call find,tools/papi_report,*.c)))

FUZZ_INPUTS.report := $(addprefix tools/papi_report/,document.c report_file.c columns.c merge.c run.c) \
    common/command/failure.c -ljansson
