#!/bin/sh
# shellcheck source=dist.sh
. "$SOURCE/tests/dist/dist.sh"

# With clang, inside the source tree, and with folders as a distribution lays them out.
a_clone_builds_as_a_packager_would_have_it() {
    [ -e "$SOURCE/.git" ] || skip "this tree is no git checkout"
    need_command clang
    git clone -q "file://$SOURCE" clone
    (
        cd clone
        ./configure --enable-werror --disable-tests --prefix=/usr --libdir=/usr/lib64 \
            --sysconfdir=/etc CC=clang 2>../complaints
        lacks ../complaints .
        make -j "$(($(nproc) + 2))"
        make install DESTDIR="$(dirname "$PWD")/root"
        make distclean
        equal "$(git status --porcelain --ignored)" ""
    )
    rm -rf clone
    test -f root/etc/papi/manifest.yaml
    counts_events root/usr/bin root/usr/include "$PWD/root/usr/lib64"
}

check a_clone_builds_as_a_packager_would_have_it
