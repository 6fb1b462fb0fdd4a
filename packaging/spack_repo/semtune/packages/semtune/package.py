from pathlib import Path

from spack.package import depends_on, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Semtune(CMakePackage):  # type: ignore[misc]
    """Run-time tuned kernels for spectral-element solvers."""

    # The checkout that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    version("main", branch="main")

    variant("rocm", default=False, description="Build the HIP binding, and Neko's adapter")
    variant("cuda", default=False, description="Build the CUDA binding, and Neko's adapter")
    variant("mpi", default=True, description="Build the MPI library")
    variant("fortran", default=True, description="Build the Fortran module")
    variant("libceed", default=False, description="Build the back end for libCEED")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.22:", type="build")
    depends_on("cli11@2.1:")
    depends_on("nlohmann-json@3.10:")
    depends_on("spdlog@1.9:")
    depends_on("xxhash")
    depends_on("hip@5.2: +rocm", when="+rocm")
    depends_on("comgr", when="+rocm")
    depends_on("cuda@11.2:", when="+cuda")
    depends_on("mpi", when="+mpi")
    depends_on("libceed@0.12:", when="+libceed")

    # Spack runs on Python from 3.6, and before 3.9 this type can only be named in quotes.
    def cmake_args(self) -> "list[str]":
        return [
            self.define_from_variant("SEMTUNE_HIP", "rocm"),
            self.define_from_variant("SEMTUNE_CUDA", "cuda"),
            self.define_from_variant("SEMTUNE_MPI", "mpi"),
            self.define_from_variant("SEMTUNE_FORTRAN", "fortran"),
            self.define_from_variant("SEMTUNE_CEED", "libceed"),
        ]
