# Writes the files of a machine into the current folder; machine.sh describes the input.

function put(path, text) { files[path] = text }

function folder_of(path) { sub(/\/[^\/]*$/, "", path); return path }

/^(#|$)/ { next }

$1 == "x86" {
    cpuinfo = "vendor_id\t: " $2 "\ncpu family\t: " $3 "\nmodel\t\t: " $4 \
        "\nmodel name\t: Test CPU\nstepping\t: " $5
    next
}

$1 == "arm" {
    cpuinfo = "CPU implementer\t: " $2 "\nCPU architecture: 8\nCPU variant\t: " $4 \
        "\nCPU part\t: " $3 "\nCPU revision\t: " $5
    next
}

$1 == "packages" {
    for (i = 2; i <= NF; i++) put("cpu/cpu" (i - 2) "/topology/physical_package_id", $i)
    put("cpu/online", "0-" (NF - 2))
    put("cpu/possible", "0-" (NF - 2))
    put("cpu/present", "0-" (NF - 2))
    next
}

$1 == "pmu" {
    pmu_count = NF - 1
    for (i = 1; i <= pmu_count; i++) {
        split($(i + 1), pair, ":")
        pmus[i] = "devices/" pair[1] "/"
        put(pmus[i] "type", pair[2])
    }
    next
}

{
    text = $0
    sub(/^[^ ]+ +/, "", text)
    for (i = 1; i <= pmu_count; i++) put(pmus[i] $1, text)
}

END {
    for (path in files) folders[folder_of(path)]
    for (folder in folders) all = all " " folder
    if (system("mkdir -p devices" all) != 0) exit 1
    if (cpuinfo) files["cpuinfo"] = "processor\t: 0\n" cpuinfo "\n"
    for (path in files) { print files[path] > path; close(path) }
}
