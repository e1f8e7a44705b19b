"""luge's recipe for Spack 1.0 and later. docs/cluster.md says how to give it the source."""

# Spack supplies these modules when it loads a recipe.
# mypy: disable-error-code="import-not-found,misc"
from spack.package import conflicts, depends_on, license, variant, version
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage
from spack_repo.builtin.build_systems.cuda import CudaPackage


class Luge(AutotoolsPackage, CudaPackage):
    """Runs a LAPACK program's LU factorisations, solves and inverses on its node's GPUs."""

    # There is nothing to download: the source is a folder that `spack dev-build` names.
    has_code = False

    license("BSD-3-Clause")

    version("0.1.0")

    variant("cuda", default=True, description="Build the CUDA back end")
    variant("fortran", default=True, description="Compile the Fortran module")

    depends_on("c", type="build")
    depends_on("cxx", type="build", when="+cuda")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("pkgconfig", type="build")
    # A clone has no configure script.
    depends_on("autoconf", type="build")
    depends_on("automake", type="build")
    depends_on("libtool", type="build")

    depends_on("cuda@12:", when="+cuda")
    depends_on("hwloc@2:")
    depends_on("openblas+shared~ilp64 symbol_suffix=none")

    conflicts("platform=darwin", msg="luge runs on Linux")
    conflicts("platform=windows", msg="luge runs on Linux")

    def configure_args(self) -> "list[str]":
        arguments = [] if self.spec.satisfies("+fortran") else ["FC=no"]
        if self.spec.satisfies("~cuda"):
            return [*arguments, "--without-cuda"]

        arguments.append(f"--with-cuda={self.spec['cuda'].prefix}")
        architectures = [name for name in self.spec.variants["cuda_arch"].value if name != "none"]
        if architectures:
            oldest_first = sorted(architectures, key=lambda name: int(name.rstrip("af")))
            arguments.append(f"--with-cuda-arch={','.join(oldest_first)}")
        return arguments
