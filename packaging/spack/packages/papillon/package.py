from typing import List

from spack.package import *


class Papillon(AutotoolsPackage):
    """An independent implementation of the PAPI performance-counter interface, with components that
    are plugins. Build it from its source tree with `spack dev-build papillon@1.0.0`."""

    license("MIT")

    has_code = False
    version("1.0.0")

    variant("cuda", default=False, description="Build the plugins for NVIDIA GPUs")

    depends_on("c", type="build")
    depends_on("hwloc@2:")
    depends_on("jansson@2.11:")
    depends_on("libpfm4@4.13:")
    depends_on("libyaml")
    depends_on("cuda@12.6:", when="+cuda")

    requires("platform=linux")

    build_directory = "build-spack"

    def configure_args(self) -> List[str]:
        arguments = ["--disable-tests", "--enable-libpfm-links"]
        if self.spec.satisfies("+cuda"):
            return arguments + ["PAPI_CUDA_ROOT=" + self.spec["cuda"].prefix]
        return arguments + ["--without-cuda"]
