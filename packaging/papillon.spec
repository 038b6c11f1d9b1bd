# rpmbuild -tb papillon-VERSION.tar.gz
#
# It installs beside the system's PAPI, as MPI libraries do, and `module load papillon` selects it.
%global root %{_libdir}/papillon
# Other packages that need libpapi or libsde must not find these.
%global __provides_exclude_from ^%{root}/.*$
%global __requires_exclude ^lib(papi|sde)[.]so.*$

Name: papillon
Version: 1.0.0
Release: 1%{?dist}
Summary: PAPI performance-counter interface, with components that are plugins
License: MIT
Source0: papillon-%{version}.tar.gz
ExclusiveArch: x86_64 aarch64
BuildRequires: gcc make hwloc-devel jansson-devel libpfm-devel libyaml-devel

%description
Papillon is an independent implementation of the PAPI interface to performance
counters. This package has libpapi, libsde and the plugins.

%package devel
Summary: Headers and static libraries of Papillon
Requires: %{name}%{?_isa} = %{version}-%{release}

%description devel
The headers, the static libraries and the manual pages of the functions.

%package tools
Summary: Commands of Papillon
Requires: %{name}%{?_isa} = %{version}-%{release}

%description tools
papi_stat, papi_report, papi_doctor and PAPI's usual commands.

%prep
%setup -q

%build
mkdir build && cd build
../configure --prefix=%{root} --sysconfdir=/etc/papillon --disable-tests \
    CFLAGS="%{optflags}" LDFLAGS="%{?build_ldflags}"
%make_build

%install
%make_install -C build
mkdir -p %{buildroot}%{_datadir}/modulefiles
ln -sr %{buildroot}%{root}/share/modulefiles/papillon %{buildroot}%{_datadir}/modulefiles/papillon

%files
%dir /etc/papillon
%config(noreplace) /etc/papillon/papi
%dir %{root}
%dir %{root}/lib
%dir %{root}/share
%dir %{root}/share/man
%{root}/lib/lib*.so.*
%{root}/lib/libpapi_nvtx.so
%{root}/lib/papi
%{root}/share/doc
%{root}/share/man/man[57]
%{root}/share/modulefiles
%{root}/share/papi
%{_datadir}/modulefiles/papillon

%files devel
%{root}/include
%{root}/lib/*.a
%{root}/lib/libpapi.so
%{root}/lib/libsde.so
%{root}/lib/pkgconfig
%{root}/share/man/man3

%files tools
%{root}/bin
%{root}/share/bash-completion
%{root}/share/man/man1
