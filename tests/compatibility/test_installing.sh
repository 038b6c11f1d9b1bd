#!/bin/sh
# Installing this build. `make distcheck` has the checks that need a build of their own.
# shellcheck source=clients.sh
. "$SOURCE/tests/compatibility/clients.sh"

make_in_build() { make -s -C "$BUILD" -o all "$@"; }
list_files() { (cd "$1" && find . ! -type d | sort); }

# Leaves the installation, moved away from where it was put, in $root.
install_and_move() {
    make_in_build install DESTDIR="$PWD/a b" >log
    mv "$(sed -n 's/^installed in //p' log)" moved
    root=$PWD/moved lib=$PWD/moved/${LIB#"$STAGE"/}
}

uninstalling_removes_what_was_installed() {
    (umask 077 && make_in_build install DESTDIR="$PWD/a b" >log)
    root=$(sed -n 's/^installed in //p' log)
    list_files "$root" >installed
    has installed /libpapi.so.7.2
    find "$root" ! -type l ! -perm -o=r >private
    lacks private .
    make_in_build uninstall DESTDIR="$PWD/a b"
    find "$root" -mindepth 1 \( ! -type d -o -name '*papi*' \) >left
    lacks left .
}

an_edited_manifest_outlasts_installing_and_uninstalling() {
    make_in_build install DESTDIR="$PWD/root"
    manifest=$(dirname "$(find root -name manifest.d)")/manifest.yaml
    echo '# ours' >>"$manifest"
    make_in_build install DESTDIR="$PWD/root" >log
    has log 'kept your manifest'
    make_in_build uninstall DESTDIR="$PWD/root"
    has "$manifest" '^# ours'
}

pkg_config_finds_a_moved_installation() {
    need_command pkg-config
    install_and_move
    export PKG_CONFIG_LIBDIR="$lib/pkgconfig"
    pkg-config --exists 'papi >= 5.6.0'
    # shellcheck disable=SC2046
    compile -o count "$FIXTURES/count_faults.c" $(pkg-config --cflags --libs papi)
    equal "$(LD_LIBRARY_PATH=$lib LD_DEBUG=files ./count 2>loaded)" 1000
    has loaded "$lib/papi/perf_event.so"
    lacks loaded "$STAGE"
    # shellcheck disable=SC2046
    compile -o count "$FIXTURES/count_faults.c" $(pkg-config --cflags --libs --static papi | sed 's/-lpapi/-l:libpapi.a/')
    equal "$(./count)" 1000
}

cmake_finds_a_moved_installation() {
    need_command cmake
    install_and_move
    # CMake's own probes of the compiler would take most of the time.
    cmake -S "$FIXTURES" -B . -DCMAKE_PREFIX_PATH="$root" -DCMAKE_C_COMPILER_FORCED=ON
    cmake --build .
    equal "$(./count_faults)" 1000
    readelf -d count_faults | grep -F "$lib"
}

check uninstalling_removes_what_was_installed
check an_edited_manifest_outlasts_installing_and_uninstalling
check pkg_config_finds_a_moved_installation
check cmake_finds_a_moved_installation

each_public_function_has_a_page() {
    manual=$(dirname "$(find "$STAGE" -name man3)")
    for function in $(exported "$LIB/libpapi.so" | grep -E '^(PAPI|papillon)_[a-z]') $(exported "$LIB/libsde.so" | grep ^papi_); do
        grep -rqw "$function" "$INCLUDE" || continue
        has "$manual/man3/$function.3" "^.fB.*$function\\("
    done
    groff -k -man -Tutf8 -ww -P-cbou "$manual"/man[357]/* >pages 2>warnings
    equal "$(head -n 3 warnings)" ""
    has pages 'PAPI_read . Stores the counts since'
    has pages 'papi.manifest\(5\)'
}

the_modulefile_serves_a_moved_installation() {
    command -v modulecmd >/dev/null || skip "there is no modulecmd"
    install_and_move
    mkdir -p modules/papillon
    ln -s "$(find "$root" -path '*modulefiles*' -type f)" modules/papillon
    eval "$(MODULEPATH=$PWD/modules modulecmd sh load papillon)"
    equal "$(command -v papi_doctor)" "$PAPI_DIR/bin/papi_doctor"
    case $PAPI_DIR in "$root"*) ;; *) fail "PAPI_DIR is $PAPI_DIR" ;; esac
    equal "$(pkg-config --modversion papi-7.2)" 7.2.0.0
    compile -o count "$FIXTURES/count_faults.c" -lpapi
    equal "$(./count)" 1000
}

check each_public_function_has_a_page
check the_modulefile_serves_a_moved_installation
