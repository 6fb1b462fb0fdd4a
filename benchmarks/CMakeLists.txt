add_executable(plain_loops plain_loops.cpp)
target_link_libraries(plain_loops PRIVATE semtune semtune_core OpenMP::OpenMP_CXX)
# The baseline gets all that a compiler can do by itself, contraction included.
target_compile_options(plain_loops PRIVATE -O3 -march=native -ffp-contract=fast)

add_executable(latency latency.cpp)
target_link_libraries(latency PRIVATE semtune semtune_core)

add_executable(apply_cost apply_cost.cpp)
target_link_libraries(apply_cost PRIVATE semtune)

add_executable(bake_off bake_off.cpp)
target_include_directories(bake_off PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(bake_off PRIVATE semtune CLI11::CLI11)

add_executable(numbering numbering.cpp)
target_include_directories(numbering PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(numbering PRIVATE semtune CLI11::CLI11)

add_executable(solver_arrays solver_arrays.cpp)
target_link_libraries(solver_arrays PRIVATE semtune CLI11::CLI11)

if(SEMTUNE_MPI)
  add_executable(multigrid multigrid.cpp)
  target_include_directories(multigrid PRIVATE ${PROJECT_SOURCE_DIR}/examples)
  target_link_libraries(multigrid PRIVATE semtune::mpi CLI11::CLI11)
endif()

if(SEMTUNE_CEED)
  add_executable(against_libceed libceed.cpp)
  target_link_libraries(against_libceed PRIVATE semtune::ceed semtune_libceed CLI11::CLI11)
endif()

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cublas)
  add_executable(against_cublas cublas.cpp)
  target_link_libraries(against_cublas PRIVATE semtune semtune_core CUDA::cublas CUDA::cudart)
endif()

add_executable(summary summary.cpp)
target_link_libraries(summary PRIVATE semtune_core)

add_executable(replay replay.cpp)
target_link_libraries(replay PRIVATE semtune_core CLI11::CLI11)

add_executable(without_seeds without_seeds.cpp)
target_link_libraries(without_seeds PRIVATE semtune_core CLI11::CLI11)

add_executable(write_seeds write_seeds.cpp)
target_link_libraries(write_seeds PRIVATE semtune_core)
