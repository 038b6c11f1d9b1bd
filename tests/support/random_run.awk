# Writes a random run into the folder `run`: ranks dealt over hosts, some with a forked child, and
# paths that repeat. `own` is an event of the thread and `node` one of the node.
function below(limit) { return int(rand() * limit) }

function write_thread(file, ordinal,    id, count) {
    printf "%s\"%d\": {\"regions\": {", ordinal ? "," : "", ordinal >file
    count = 1 + below(12)
    for (id = 0; id < count; id++)
        printf "%s\"%d\": {\"name\": \"%c\", \"parent_region_id\": \"%d\", \"real_time_nsec\": %d," \
            " \"own\": %d, \"node\": %d}\n", id ? "," : "", id, 97 + below(3), below(id + 1) - 1,
            below(1e9), below(1e6), below(1e6) >file
    printf "}}" >file
}

function write_process(number, rank, host,    file, thread, count) {
    file = sprintf("run/rank_%06d.json", number)
    printf "{\"papillon\": {\"format\": 1, \"run\": \"r\", \"host\": \"h%d\", \"pid\": %d, \"rank\": %d},\n" \
        "\"event_definitions\": {\"own\": {\"type\": \"delta\", \"scope\": \"thread\"},\n" \
        "\"node\": {\"type\": \"delta\", \"scope\": \"node\"}}, \"threads\": {", host, number, rank >file
    count = 1 + below(3)
    for (thread = 0; thread < count; thread++) write_thread(file, thread)
    print "}}" >file
    close(file)
}

BEGIN {
    srand(seed)
    for (rank = 0; rank < (ranks ? ranks : 12); rank++) {
        host = below(5)
        write_process(rank, rank, host)
        if (below(3) == 0) write_process(1000000 + rank, rank, host)
    }
}
