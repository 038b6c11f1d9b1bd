#include "common/listing/native_avail.h"
#include "other_cpu.h"

#include <dlfcn.h>
#include <sde_lib.h>
#include <unistd.h>

static const char *other_cpu, *chip;
static text_list_t sde_libraries;

static const option_t options[] = {
    {0, "cpu", "NAME",
     "List the vendor's events of another CPU, such as sapphirerapids, amdzen5 or "
     "GenuineIntel-6-8F; with -e, give one's encoding. An unknown NAME prints the known ones.",
     .text = &other_cpu, .complete = complete_tables},
    {0, "gpu", "CHIP",
     "List the counters of an NVIDIA chip, such as GH100, without the device. An unknown CHIP "
     "prints the known ones.",
     .text = &chip},
    {0, "sde", "LIBRARY",
     "List the software-defined events of a shared library. It may be written -sde, and repeated.",
     .list = &sde_libraries},
    {0}};

static const tool_t tool = {
    "papi_native_avail",
    "list the native events of every component",
    .description =
        "Lists the events that each working component knows, with their masks. A name from this "
        "list, alone or with masks appended, is what PAPI_add_named_event and PAPI_EVENTS take. "
        "The events of the vendor's table come by topic.\n"
        "-i searches the names of masks too; if only some masks of an event match, only those are "
        "shown. An event may be known and still not open, for lack of a counter or of permission: "
        "--usable leaves those out, and -e says why.",
    .manual = "EXAMPLES\n"
              "  papi_native_avail -i fault --noqual\n"
              "  papi_native_avail -e perf::PAGE-FAULTS\n"
              "  papi_native_avail --usable --json | jq -r '.events[].name'\n"
              "  papi_native_avail --cpu amdzen5 -e fp_ret_sse_avx_ops.all\n"
              "SEE ALSO\n"
              "papi_avail(1), papi_command_line(1), papi_component_avail(1), papi_import_events(1)",
    .options = options,
    .shared_options = native_options};

static void list_chip(void) {
    if (!*chip) tool_usage("--gpu needs the name of a chip, such as GH100");
    setenv("PAPI_CUDA_CHIP", chip, true);
    tool_start_library();
    int index = PAPI_get_component_index("cuda"), code = PAPI_NATIVE_MASK;
    tool_check(index < 0 ? index : PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, index),
               "cannot list the chip's counters");
    list_native_events(this_machine(), index, "");
}

static void register_events_of(const char *name) {
    char *path =
        tool_format("%s%s", !strchr(name, '/') && access(name, F_OK) == 0 ? "./" : "", name);
    void *library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    if (!library) tool_fail("%s", dlerror());
    __typeof__(papi_sde_hook_list_events) *hook = dlsym(library, "papi_sde_hook_list_events");
    papi_sde_fptr_struct_t functions;
    POPULATE_SDE_FPTR_STRUCT(functions);
    if (hook)
        hook(&functions);
    else
        tool_warn("%s does not define papi_sde_hook_list_events, so only what it registers when it "
                  "is loaded is listed",
                  name);
    free(path);
}

static void list_software_defined(void) {
    for (size_t i = 0; i < sde_libraries.count; i++) register_events_of(sde_libraries.items[i]);
    tool_start_library();
    int index = PAPI_get_component_index("sde");
    tool_check(index < 0 ? index : PAPI_OK, "cannot list software-defined events");
    list_native_events(this_machine(), index, "");
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "-sde") == 0) argv[i] = "--sde";
    tool_begin(&tool, argc, argv);
    if (other_cpu) {
        show_other_cpu(other_cpu);
        return 0;
    }
    if (sde_libraries.count > 0) {
        list_software_defined();
        return 0;
    }
    if (chip) {
        list_chip();
        return 0;
    }
    start_library_for_listing(EVERY_COMPONENT);
    list_native_events(this_machine(), ALL_COMPONENTS, "");
    return 0;
}
