AC_PREREQ([2.69])
AC_INIT([Papillon], [1.0.0], [], [papillon])
AC_CONFIG_SRCDIR([sdk/papi.h])

dnl Autoconf clears core dumps with `rm -f core`, which fails in the source tree, on the folder.
rm() {
    for argument; do
        shift
        test "$argument" = core && test -d core || set -- "$[]@" "$argument"
    done
    command rm "$[]@"
}

AC_PROG_CC
AC_CHECK_TOOL([AR], [ar])
AC_CHECK_TOOL([OBJCOPY], [objcopy])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "x$enable_werror" = xyes], [AC_SUBST([WERROR], [-Werror])])
dnl gcc 8 takes a compound literal among designated initialisers for a positional one.
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#pragma GCC diagnostic error "-Wmissing-field-initializers"
struct pair { const int *first; int second; } pair = {.first = (const int[]){1}};]])],
                  [], [WERROR="$WERROR -Wno-missing-field-initializers"])
AC_ARG_ENABLE([tests], [AS_HELP_STRING([--disable-tests], [do without cmocka and "make check"])])

dnl NEED_LIBRARY(NAME, HEADER, LIBRARY, FUNCTION, DEBIAN-PACKAGE, RPM-PACKAGE)
missing_deb= missing_rpm= missing_names=
AC_DEFUN([NEED_LIBRARY], [
    found=no
    AC_CHECK_HEADER([$2], [AC_CHECK_LIB([$3], [$4], [found=yes])], [], [
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>])
    AS_IF([test $found = no],
          [missing_names="$missing_names $1" missing_deb="$missing_deb $5" missing_rpm="$missing_rpm $6"])
])
NEED_LIBRARY([libpfm4], [perfmon/pfmlib.h], [pfm], [pfm_initialize], [libpfm4-dev], [libpfm-devel])
NEED_LIBRARY([libyaml], [yaml.h], [yaml], [yaml_parser_parse], [libyaml-dev], [libyaml-devel])
NEED_LIBRARY([hwloc], [hwloc.h], [hwloc], [hwloc_topology_init], [libhwloc-dev], [hwloc-devel])
NEED_LIBRARY([Jansson], [jansson.h], [jansson], [json_loadb], [libjansson-dev], [jansson-devel])
AS_IF([test "x$enable_tests" != xno],
      [NEED_LIBRARY([cmocka], [cmocka.h], [cmocka], [_cmocka_run_group_tests], [libcmocka-dev],
                    [libcmocka-devel])])
AS_IF([test -n "$missing_names"], [AC_MSG_ERROR([not found:$missing_names
  Debian, Ubuntu: apt-get install$missing_deb
  Fedora, RHEL:   dnf install$missing_rpm
  For a copy elsewhere, set CPPFLAGS and LDFLAGS.])])

AC_CHECK_FUNC([dlopen], [AC_SUBST([LIBC_HAS_DLOPEN], [yes])])

AC_ARG_ENABLE([libpfm-links], [AS_HELP_STRING([--enable-libpfm-links],
    [link libpfm4 and its headers into the prefix, where some builds look for them])])
AS_IF([test "x$enable_libpfm_links" = xyes], [
    pfm_header=$(echo '#include <perfmon/pfmlib.h>' | $CC $CPPFLAGS -M -xc - | tr ' ' '\n' | grep '/perfmon/pfmlib.h$')
    pfm_library=$($CC $CFLAGS $LDFLAGS -shared -o conftest.so -xc /dev/null -lpfm -Wl,--trace | grep -o '[[^(]]*/libpfm[[.]][[a-z]]*')
    rm -f conftest.so
    AS_IF([test -f "$pfm_header" && test -f "$pfm_library"], [], [AC_MSG_ERROR([cannot tell where libpfm4 is])])
    AC_SUBST([PFM_HEADERS], [$(realpath "$(dirname "$pfm_header")")])
    AC_SUBST([PFM_LIB], [$(realpath "$(dirname "$pfm_library")")])
])

AC_ARG_VAR([PAPI_CUDA_ROOT], [CUDA toolkit whose headers come before those of the nvcc on the path])
AC_ARG_WITH([cuda], [AS_HELP_STRING([--without-cuda], [build nothing that needs NVIDIA's headers])])
AC_PATH_PROG([NVCC], [nvcc], [], [${PAPI_CUDA_ROOT:+$PAPI_CUDA_ROOT/bin:}$PATH])
nvcc_root=${NVCC:+$(dirname "$(dirname "$(realpath "$NVCC")")")}

dnl NVIDIA_HEADER(NAME, HEADER, WHAT-NEEDS-IT) sets NAME_FLAGS to the option that finds the header,
dnl and NAME_ROOT to its toolkit, or both to nothing. Toolkits are often partial, so each header is
dnl looked for on its own. The folders are those of NVIDIA's installer, old and new, and of conda.
find_nvidia_header() {
    nvidia_flags= nvidia_root=
    test "x$with_cuda" != xno || return 0
    for toolkit in "$PAPI_CUDA_ROOT" "$nvcc_root"; do
        test -d "$toolkit" || continue
        toolkit=$(realpath -s "$toolkit")
        for folder in "$toolkit"/targets/*/include "$toolkit"/extras/CUPTI/include "$toolkit"/include; do
            test -f "$folder/$[]1" || continue
            nvidia_flags="-isystem $folder" nvidia_root=$toolkit
            dnl Naming the compiler's own folder would change the order in which it searches.
            test "$folder" != /usr/include || nvidia_flags="-idirafter $folder"
            return 0
        done
    done
}
AC_DEFUN([NVIDIA_HEADER], [
    AC_MSG_CHECKING([for $2])
    find_nvidia_header $2
    AC_SUBST([$1_FLAGS], [$nvidia_flags])
    AC_SUBST([$1_ROOT], [$nvidia_root])
    AC_MSG_RESULT([${nvidia_root:-no, so $3 is left out}])
])
NVIDIA_HEADER([NVML], [nvml.h], [the nvml plugin])
NVIDIA_HEADER([CUDA], [cuda.h], [the cuda plugin])
NVIDIA_HEADER([CUPTI], [cupti_range_profiler.h], [the cuda plugin])
NVIDIA_HEADER([NVTX], [nvtx3/nvToolsExt.h], [the test of papi_stat --nvtx])

dnl The installation finds its parts by relative paths, so that it can be moved, and the build
dnl lays the same tree out under stage/. Its root is the deepest folder that holds every part.
expand() (
    test "x$prefix" = xNONE && prefix=$ac_default_prefix
    test "x$exec_prefix" = xNONE && exec_prefix=$prefix
    eval "folder=\"$1\""; eval "folder=\"$folder\""; eval "folder=\"$folder\""
    realpath -ms "$folder"
)
root=$(expand '$prefix')
for part in "$bindir" "$libdir" "$includedir" "$datadir" "$mandir" "$sysconfdir"; do
    dnl The x keeps the pattern from beginning with an empty string, which bash 5.2 never matches.
    until case x$(expand "$part")/ in "x${root%/}"/*) true ;; *) false ;; esac; do
        root=$(dirname "$root")
    done
done
below_root() { realpath -ms --relative-to="$root" "$(expand "$1")"; }
AS_IF([test "$root" = "$(expand '$prefix')"], [INSTALL_ROOT='$(prefix)'], [INSTALL_ROOT=$root])
AC_SUBST([INSTALL_ROOT])
AC_SUBST([BIN_PART], [$(below_root "$bindir")])
AC_SUBST([LIB_PART], [$(below_root "$libdir")])
AC_SUBST([INCLUDE_PART], [$(below_root "$includedir")])
AC_SUBST([DATA_PART], [$(below_root "$datadir")])
AC_SUBST([MAN_PART], [$(below_root "$mandir")])
AC_SUBST([ETC_PART], [$(below_root "$sysconfdir")])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
