#!/bin/sh
# shellcheck source=dist.sh
. "$SOURCE/tests/dist/dist.sh"

a_user_builds_tests_installs_and_moves_it() {
    unpack
    mkdir -m 777 build home
    (
        cd build
        unprivileged ../source/configure --enable-werror --prefix="$(dirname "$PWD")/home/papi"
        unprivileged make -j "$(nproc)" test-programs
        unprivileged make check
        unprivileged make install dist
        cmp papillon-*.tar.gz "$TARBALL"
    )
    rm -rf source build
    cc -Ihome/papi/include -o static "$SOURCE/tests/fixtures/compatibility/count_faults.c" \
        home/papi/lib/libpapi.a -lyaml -ldl -lrt -pthread
    equal "$(./static)" 1000
    mv home/papi moved
    counts_events moved/bin moved/include "$PWD/moved/lib"
}

configure_names_the_package_that_is_missing() {
    unpack
    mkdir broken
    echo '#error as if absent' >broken/yaml.h
    run 1 source/configure CPPFLAGS="-I$PWD/broken"
    has err 'apt-get install libyaml-dev$'
}

check a_user_builds_tests_installs_and_moves_it
check configure_names_the_package_that_is_missing
