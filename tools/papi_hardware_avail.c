#include <stdlib.h>

#include "common/command/json.h"
#include "common/command/text.h"
#include "common/listing/machine.h"

enum { MOST_CPUS = 8192, CACHE_FIELDS = 4, KIB = 1024 };

static bool json;
static const option_t options[] = {JSON_OPTION(&json), {0}};

static const tool_t tool = {"papi_hardware_avail", "describe the machine's devices",
                            .description =
                                "Lists each type of device that the sysdetect component knows, and "
                                "describes the CPUs: their model, caches and NUMA nodes.",
                            .manual = "SEE ALSO\n"
                                      "papi_mem_info(1), papi_component_avail(1)",
                            .options = options};

static const char *const cache_names[] = {"L1i", "L1d", "L2", "L3"};

static void ask_type(void *type, PAPI_dev_type_attr_e attribute, void *value) {
    tool_check(PAPI_get_dev_type_attr(type, attribute, value), "cannot describe a type of device");
}

static int ask(void *type, int device, PAPI_dev_attr_e attribute) {
    int value;
    tool_check(PAPI_get_dev_attr(type, device, attribute, &value), "cannot describe the CPU");
    return value;
}

/* The attributes run through the four caches for each field: size, line size, lines and ways. */
static int ask_cache(void *type, size_t cache, size_t field) {
    return ask(type, 0,
               PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE +
                   (PAPI_dev_attr_e)(field * COUNT_OF(cache_names) + cache));
}

static void describe_caches(void *type, json_t *caches) {
    static const char *const fields[CACHE_FIELDS] = {"bytes", "line_bytes", "lines", "ways"};
    for (size_t i = 0; i < COUNT_OF(cache_names); i++) {
        if (ask_cache(type, i, 0) == 0) continue;
        json_t *cache = put_object(caches, cache_names[i]);
        for (size_t field = 0; field < CACHE_FIELDS; field++)
            put_integer(cache, fields[field], ask_cache(type, i, field));
    }
}

static void describe_nodes(void *type, json_t *nodes) {
    for (int i = 0; i < ask(type, 0, PAPI_DEV_ATTR__CPU_UINT_NUMA_COUNT); i++) {
        json_t *node = put_object(nodes, NULL);
        put_integer(node, "megabytes", ask(type, i, PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE));
        put_array(node, "cpus");
    }
    /* Offline CPUs leave gaps in the numbers. */
    int left = ask(type, 0, PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT);
    for (int cpu = 0, node; left > 0 && cpu < MOST_CPUS; cpu++) {
        if (PAPI_get_dev_attr(type, cpu, PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY, &node) !=
            PAPI_OK)
            continue;
        put_integer(json_object_get(json_array_get(nodes, (size_t)node), "cpus"), NULL, cpu);
        left--;
    }
}

static void describe_cpu(void *type, json_t *cpu) {
    const char *name;
    int vendor;
    tool_check(PAPI_get_dev_attr(type, 0, PAPI_DEV_ATTR__CPU_CHAR_NAME, &name),
               "cannot name the CPU");
    ask_type(type, PAPI_DEV_TYPE_ATTR__INT_VENDOR_ID, &vendor);
    put_text(cpu, "name", name);
    ask_type(type, PAPI_DEV_TYPE_ATTR__CHAR_NAME, &name);
    put_text(cpu, "vendor", name);
    put_integer(cpu, "vendor_code", vendor);
    put_integer(cpu, "family", ask(type, 0, PAPI_DEV_ATTR__CPU_UINT_FAMILY));
    put_integer(cpu, "model", ask(type, 0, PAPI_DEV_ATTR__CPU_UINT_MODEL));
    put_integer(cpu, "stepping", ask(type, 0, PAPI_DEV_ATTR__CPU_UINT_STEPPING));
    put_integer(cpu, "sockets", ask(type, 0, PAPI_DEV_ATTR__CPU_UINT_SOCKET_COUNT));
    put_integer(cpu, "cores_per_socket", ask(type, 0, PAPI_DEV_ATTR__CPU_UINT_CORE_COUNT));
    put_integer(cpu, "cpus", ask(type, 0, PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT));
    describe_caches(type, put_object(cpu, "caches"));
    describe_nodes(type, put_array(cpu, "numa_nodes"));
}

/* The text is printed from this document too. */
static json_t *describe_devices(void) {
    json_t *document = new_document(), *types = put_array(document, "device_types");
    void *type;
    int result;
    while ((result = PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, &type)) == PAPI_OK) {
        const char *name, *status;
        int id, count;
        ask_type(type, PAPI_DEV_TYPE_ATTR__INT_PAPI_ID, &id);
        ask_type(type, PAPI_DEV_TYPE_ATTR__INT_COUNT, &count);
        ask_type(type, PAPI_DEV_TYPE_ATTR__CHAR_NAME, &name);
        ask_type(type, PAPI_DEV_TYPE_ATTR__CHAR_STATUS, &status);
        json_t *object = put_object(types, NULL);
        put_text(object, "vendor", name);
        put_integer(object, "count", count);
        put_text(object, "status", status);
        if (id == PAPI_DEV_TYPE_ID__CPU && count) describe_cpu(type, put_object(document, "cpu"));
    }
    if (json_array_size(types) == 0) tool_check(result, "cannot list the devices");
    return document;
}

static int number(const json_t *object, const char *key) {
    return (int)json_integer_value(json_object_get(object, key));
}

static const char *text(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

static int share(int total, int parts) { return parts > 0 ? total / parts : total; }

#define ROW(label, format, ...) printf("%-38s: " format "\n", label, __VA_ARGS__)

static void print_node(size_t index, const json_t *node) {
    char label[PAPI_MIN_STR_LEN];
    snprintf(label, sizeof label, "Numa Node %zu Memory", index);
    ROW(label, "%dMB", number(node, "megabytes"));
    snprintf(label, sizeof label, "Numa Node %zu Threads", index);
    printf("%-38s: ", label);
    const json_t *cpus = json_object_get(node, "cpus");
    for (size_t i = 0; i < json_array_size(cpus); i++)
        printf("%d ", (int)json_integer_value(json_array_get(cpus, i)));
    putchar('\n');
}

static void print_cpu(const json_t *cpu) {
    const json_t *nodes = json_object_get(cpu, "numa_nodes");
    int family = number(cpu, "family"), model = number(cpu, "model"),
        stepping = number(cpu, "stepping");
    int cpus = number(cpu, "cpus"), node_count = (int)json_array_size(nodes);
    ROW("Vendor", "%s (%d,0x%x)", text(cpu, "vendor"), number(cpu, "vendor_code"),
        number(cpu, "vendor_code"));
    ROW("Id", "%d", 0);
    ROW("Name", "%s", text(cpu, "name"));
    ROW("CPUID", "Family/Model/Stepping %d/%d/%d 0x%02x/0x%02x/0x%02x", family, model, stepping,
        family, model, stepping);
    ROW("Sockets", "%d", number(cpu, "sockets"));
    ROW("Numa regions", "%d", node_count);
    ROW("Cores per socket", "%d", number(cpu, "cores_per_socket"));
    ROW("Cores per NUMA region", "%d", share(cpus, node_count));
    int cores = number(cpu, "sockets") * number(cpu, "cores_per_socket");
    ROW("SMT threads per core", "%d", share(cpus + cores - 1, cores));
    for (size_t i = 0; i < COUNT_OF(cache_names); i++) {
        const json_t *cache = json_object_get(json_object_get(cpu, "caches"), cache_names[i]);
        if (!cache) continue;
        char *label = tool_format("%s Cache", cache_names[i]);
        ROW(label, "Size/LineSize/Lines/Assoc %dKB/%dB/%d/%d", number(cache, "bytes") / KIB,
            number(cache, "line_bytes"), number(cache, "lines"), number(cache, "ways"));
        free(label);
    }
    for (size_t i = 0; i < json_array_size(nodes); i++) print_node(i, json_array_get(nodes, i));
}

static void print_heading(const char *title) {
    print_rule('-', (size_t)(PAGE_WIDTH + 1 - printf("\n%s ", title)));
}

static void print_devices(const json_t *document) {
    const json_t *types = json_object_get(document, "device_types");
    print_heading("Device Summary");
    puts("Vendor           DevCount");
    for (size_t i = 0; i < json_array_size(types); i++) {
        const json_t *type = json_array_get(types, i);
        printf("%-18s (%d)\n \\-> Status: %s\n\n", text(type, "vendor"), number(type, "count"),
               text(type, "status"));
    }
    print_heading("Device Information");
    if (json_object_get(document, "cpu")) print_cpu(json_object_get(document, "cpu"));
    putchar('\n');
    print_rule('-', PAGE_WIDTH);
}

int main(int argc, char **argv) {
    tool_begin(&tool, argc, argv);
    tool_start_library();
    skip_hwloc_plugins();
    json_t *document = describe_devices();
    if (json) {
        print_document(document, stdout);
    } else {
        print_devices(document);
        json_decref(document);
    }
    return 0;
}
