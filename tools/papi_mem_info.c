#include "common/command/json.h"
#include "common/command/text.h"
#include "common/listing/machine.h"

enum { KIB = 1024, FULLY_ASSOCIATIVE = SHRT_MAX };

static bool json;
static const option_t options[] = {JSON_OPTION(&json), {0}};

static const tool_t tool = {
    "papi_mem_info", "describe the CPU's caches and TLBs",
    .description = "Prints the sizes of the TLBs and caches that one core uses, as "
                   "PAPI_get_hardware_info reports them. Only x86 CPUs tell of their TLBs.",
    .manual = "SEE ALSO\n"
              "papi_hardware_avail(1)",
    .options = options};

static const char *contents_of(int type) {
    switch (PAPI_MH_CACHE_TYPE(type)) {
    case PAPI_MH_TYPE_INST: return "Instruction";
    case PAPI_MH_TYPE_DATA: return "Data";
    case PAPI_MH_TYPE_TRACE: return "Trace";
    case PAPI_MH_TYPE_VECTOR: return "Vector";
    default: return "Unified";
    }
}

static void print_ways(int ways) {
    if (ways == FULLY_ASSOCIATIVE)
        puts("  Associativity:       Full");
    else if (ways > 0)
        printf("  Associativity:     %6d\n", ways);
    putchar('\n');
}

static json_t *append_part(json_t *array, int level, int type, int ways) {
    json_t *object = put_object(array, NULL);
    put_integer(object, "level", level);
    put_text(object, "type", contents_of(type));
    put(object, "ways", ways > 0 && ways != FULLY_ASSOCIATIVE ? json_integer(ways) : json_null());
    put_flag(object, "fully_associative", ways == FULLY_ASSOCIATIVE);
    return object;
}

static void show_tlb(int level, const PAPI_mh_tlb_info_t *tlb, json_t *array) {
    if (array) {
        json_t *object = append_part(array, level, tlb->type, tlb->associativity);
        put_integer(object, "page_bytes", tlb->page_size);
        put_integer(object, "entries", tlb->num_entries);
        return;
    }
    printf("L%d %s TLB:\n  Page Size:        %7d KB\n  Number of Entries: %6d\n", level,
           contents_of(tlb->type), tlb->page_size / KIB, tlb->num_entries);
    print_ways(tlb->associativity);
}

static void show_cache(int level, const PAPI_mh_cache_info_t *cache, json_t *array) {
    if (array) {
        json_t *object = append_part(array, level, cache->type, cache->associativity);
        put_integer(object, "bytes", cache->size);
        put_integer(object, "line_bytes", cache->line_size);
        put_integer(object, "lines", cache->num_lines);
        return;
    }
    printf("L%d %s Cache:\n  Total size:       %7d KB\n  Line size:         %6d B\n"
           "  Number of Lines: %8d\n",
           level, contents_of(cache->type), cache->size / KIB, cache->line_size, cache->num_lines);
    print_ways(cache->associativity);
}

static void show_tlbs(const PAPI_mh_info_t *memory, json_t *array) {
    for (int level = 0; level < memory->levels; level++)
        for (int i = 0; i < PAPI_MH_MAX_LEVELS; i++)
            if (memory->level[level].tlb[i].type != PAPI_MH_TYPE_EMPTY)
                show_tlb(level + 1, &memory->level[level].tlb[i], array);
}

static void show_caches(const PAPI_mh_info_t *memory, json_t *array) {
    for (int level = 0; level < memory->levels; level++)
        for (int i = 0; i < PAPI_MH_MAX_LEVELS; i++)
            if (memory->level[level].cache[i].type != PAPI_MH_TYPE_EMPTY)
                show_cache(level + 1, &memory->level[level].cache[i], array);
}

int main(int argc, char **argv) {
    tool_begin(&tool, argc, argv);
    start_library_for_listing(ONLY_THE_CPU);
    const PAPI_mh_info_t *memory = &this_machine()->hardware.mem_hierarchy;
    if (json) {
        json_t *document = new_document();
        show_tlbs(memory, put_array(document, "tlbs"));
        show_caches(memory, put_array(document, "caches"));
        print_document(document, stdout);
        return 0;
    }
    puts("Memory Cache and TLB Hierarchy Information.");
    print_rule('-', 72);
    puts("TLB Information.\n  A TLB that serves several page sizes is listed once for each.\n");
    show_tlbs(memory, NULL);
    puts("\nCache Information.\n");
    show_caches(memory, NULL);
    if (memory->levels == 0) puts("The system does not describe its caches.");
    return 0;
}
