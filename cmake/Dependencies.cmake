find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(spdlog 1.9 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(MPI QUIET COMPONENTS C)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# A binding needs only its vendor's headers: the libraries are looked for at run time.
set(rocm_roots ENV ROCM_PATH ENV HIP_PATH /opt/rocm)
find_path(HIP_INCLUDE_DIR hip/hiprtc.h PATHS ${rocm_roots} PATH_SUFFIXES include)
find_path(COMGR_INCLUDE_DIR amd_comgr.h PATHS ${rocm_roots}
          PATH_SUFFIXES include/amd_comgr amd_comgr include)
find_path(CUDA_INCLUDE_DIR nvrtc.h PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda
          PATH_SUFFIXES include)

include(CMakeDependentOption)
cmake_dependent_option(SEMTUNE_HIP "Build the HIP binding" ON
                       "HIP_INCLUDE_DIR;COMGR_INCLUDE_DIR" OFF)
cmake_dependent_option(SEMTUNE_CUDA "Build the CUDA binding" ON "CUDA_INCLUDE_DIR" OFF)
cmake_dependent_option(SEMTUNE_MPI "Build the MPI library" ON "MPI_C_FOUND" OFF)

# A parent project decides for itself whether it has Fortran.
if(PROJECT_IS_TOP_LEVEL)
  include(CheckLanguage)
  check_language(Fortran)
endif()
cmake_dependent_option(SEMTUNE_FORTRAN "Build the Fortran module" ON "CMAKE_Fortran_COMPILER" OFF)
if(SEMTUNE_FORTRAN)
  enable_language(Fortran)
endif()
message(STATUS "semtune back ends: HIP ${SEMTUNE_HIP}, CUDA ${SEMTUNE_CUDA}, CPU ON; "
               "MPI ${SEMTUNE_MPI}, Fortran ${SEMTUNE_FORTRAN}")

add_library(semtune_vendor_headers INTERFACE)
if(SEMTUNE_HIP)
  target_include_directories(semtune_vendor_headers SYSTEM INTERFACE ${HIP_INCLUDE_DIR}
                                                                     ${COMGR_INCLUDE_DIR})
  target_compile_definitions(semtune_vendor_headers INTERFACE __HIP_PLATFORM_AMD__)
endif()
if(SEMTUNE_CUDA)
  target_include_directories(semtune_vendor_headers SYSTEM INTERFACE ${CUDA_INCLUDE_DIR})
endif()
