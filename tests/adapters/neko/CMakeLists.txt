# The programs that play Neko, each linked with the adapter's own flags.
add_custom_target(neko_programs)
add_dependencies(semtune_tests neko_programs)

# The mock loads one of these, to look like that version.
set(versions 2024 1.0 1.1)
set(years 2024 2025 2026)
foreach(version year IN ZIP_LISTS versions years)
  add_library(neko_${version} MODULE mock/version.c)
  target_compile_definitions(neko_${version} PRIVATE YEAR=${year})
  add_dependencies(neko_programs neko_${version})
endforeach()

# mock_part(NAME SOURCE...) makes an object library of the mock's C++.
function(mock_part name)
  add_library(${name} OBJECT ${ARGN})
  target_compile_options(${name} PRIVATE -O0)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PUBLIC semtune_core ${CMAKE_DL_LIBS})
endfunction()

mock_part(neko_mock mock/arrays.cpp mock/calls.cpp mock/mesh.cpp mock/plain_loops.cpp)
target_compile_definitions(neko_mock PRIVATE VERSIONS_FOLDER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
mock_part(neko_own_entries mock/entries.cpp)
mock_part(neko_scenes driver/copy_scenes.cpp driver/element_scenes.cpp driver/guard_scenes.cpp
          driver/mesh_scenes.cpp driver/scenes.cpp driver/sum_scenes.cpp)

add_executable(neko_driver_f64 driver/main.cpp)
target_link_libraries(neko_driver_f64 PRIVATE neko_scenes neko_mock neko_own_entries semtune::neko_f64)
add_executable(neko_driver_without_kernels driver/main.cpp)
target_link_libraries(neko_driver_without_kernels PRIVATE neko_scenes neko_mock semtune::neko_f64)
# This one is linked as a Neko that is configured with --enable-shared.
add_library(shared_neko SHARED)
target_link_libraries(shared_neko PRIVATE neko_scenes neko_mock neko_own_entries semtune::neko_f32)
add_executable(neko_driver_f32 driver/main.cpp)
target_link_libraries(neko_driver_f32 PRIVATE shared_neko)
add_dependencies(neko_programs neko_driver_f64 neko_driver_f32 neko_driver_without_kernels)

# Neko's module needs none of semtune's own Fortran. So a build without that, as for a sanitizer, still
# runs it.
if(NOT CMAKE_Fortran_COMPILER)
  return()
endif()
enable_language(Fortran)
mock_part(neko_plain_step step/for_fortran.cpp step/plain_step.cpp)
set(gnu $<COMPILE_LANG_AND_ID:Fortran,GNU>)
set_source_files_properties(stand_ins/neko.F90 PROPERTIES COMPILE_OPTIONS
                                                          $<${gnu}:-Wno-unused-dummy-argument>)
# With this, the programs also run on a machine that has no Fortran.
find_library(STATIC_GFORTRAN libgfortran.a PATHS ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH)

# Neko's back end and precision are constants, so each pair of them is a program.
function(neko_with_module backend bits)
  set(program neko_module_${backend}_f${bits})
  add_executable(${program} stand_ins/neko.F90 ${PROJECT_SOURCE_DIR}/adapters/neko/fortran/semtune_neko.f90
                            ${PROJECT_SOURCE_DIR}/examples/neko/user.f90 step/cfl_numbers.f90 step/comparison.f90
                            step/descent.f90 step/main.f90 step/projected_solves.f90 step/set_up.f90
                            step/time_step.f90)
  # CMake needs these to find the files that are included, and so the order of the modules.
  target_include_directories(${program} PRIVATE stand_ins ${PROJECT_SOURCE_DIR}/adapters/neko/fortran)
  target_compile_definitions(${program} PRIVATE BITS=${bits} IS_HIP=$<STREQUAL:${backend},hip>)
  target_compile_options(${program} PRIVATE -O0 $<${gnu}:-fcheck=bounds,pointer>)
  target_link_options(${program} PRIVATE LINKER:--as-needed)
  target_link_libraries(${program} PRIVATE neko_plain_step neko_mock neko_own_entries semtune::neko_f${bits}
                                           $<$<BOOL:${STATIC_GFORTRAN}>:${STATIC_GFORTRAN}>)
  set_target_properties(${program} PROPERTIES Fortran_MODULE_DIRECTORY ${program}_modules)
  add_dependencies(neko_programs ${program})
endfunction()

neko_with_module(hip 64)
if(SEMTUNE_FORTRAN)
  neko_with_module(hip 32)
  neko_with_module(cuda 64)
  neko_with_module(cuda 32)
endif()
