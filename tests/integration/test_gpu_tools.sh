#!/bin/sh
# The tools and groups for NVIDIA's GPUs, on the stand-ins of tests/gpu.
# shellcheck source=../support/tap.sh
. "$SOURCE/tests/support/tap.sh"
# shellcheck source=../support/reports.sh
. "$SOURCE/tests/support/reports.sh"

standins=$BUILD/obj/tests/gpu

use_cuda() {
    [ -e "$standins/cuda.so" ] || skip "this build has no usable CUPTI"
    export PAPI_CUDA_MAIN="$standins/cuda.so" PAPI_CUDA_CUPTI="$standins/cuda.so" PAPI_CUDA_PERFWORKS="$standins/cuda.so"
}

a_chip_is_listed_without_a_driver() {
    [ -e "$standins/cuda.so" ] || skip "this build has no usable CUPTI"
    run 0 papi_native_avail --gpu gh100 --noqual
    has out '^\| cuda:::dram__bytes_read '
    lacks out 'perf::'
    between "$(sed -n 's/^Total events reported: //p' out)" 3000 5000
    run 1 papi_native_avail --gpu H100
    has err 'GV100.*GH100'
}

the_gpu_group_has_each_device_and_their_sum() {
    [ -e "$standins/nvml.so" ] || skip "configure found no nvml.h"
    PAPI_NVML_MAIN=$standins/nvml.so run 0 papi_stat -g gpu --csv -o - sleep 0.1
    has out '^,event,nvml:::instant_power:device=2,1,mW'
    has out '^,peak,nvml:::instant_power:all,3,mW'
    has out '^,metric,GPU energy,0,J'
}

without_a_driver_the_group_says_so() {
    PAPI_NVML_MAIN=./absent.so run 125 papi_stat -g gpu true
    has err 'nvml component is disabled'
}

regions_count_the_gpu_beside_the_cpu() {
    use_cuda
    PAPI_GROUPS=$1 PAPI_EVENTS=perf::PAGE-FAULTS run 0 regions +a 100 -a
    equal "$(cat err)" ""
    equal "$(jq -r '.papillon.metrics | length' papi_hl_output/*)" 3
}

papi_stat_says_that_it_cannot_see_a_commands_kernels() {
    use_cuda
    run 125 papi_stat -g gpu_memory true
    has err 'cannot count'
}

check a_chip_is_listed_without_a_driver
check the_gpu_group_has_each_device_and_their_sum
check without_a_driver_the_group_says_so
check regions_count_the_gpu_beside_the_cpu gpu_memory
check regions_count_the_gpu_beside_the_cpu gpu_flops
check papi_stat_says_that_it_cannot_see_a_commands_kernels
