file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/source/*.h)
set(kernels ${CMAKE_CURRENT_SOURCE_DIR}/kernels)
add_custom_command(
  OUTPUT source_files.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${kernels}/source -DOUTPUT=source_files.cpp -P ${kernels}/Embed.cmake
  DEPENDS ${kernel_sources} ${kernels}/Embed.cmake
  VERBATIM)

# The offline job needs these on any machine. Whoever links them supplies semtune's functions.
file(GLOB case_sources CONFIGURE_DEPENDS case_file/*.cpp kernels/*.cpp)
add_library(semtune_neko_case STATIC ${case_sources} source_files.cpp)
target_link_libraries(semtune_neko_case PUBLIC semtune_adapter_common
                      PRIVATE nlohmann_json::nlohmann_json)
semtune_unite_by_folder(semtune_neko_case source_files)

install(DIRECTORY fortran/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/semtune)
if(NOT SEMTUNE_HIP AND NOT SEMTUNE_CUDA)
  return()
endif()

set(f32_entries ax_helm ax_helm_vector ax_helm_stress_vector opgrad dudxyz conv1 cdtp lambda2
                convect_scalar gather_kernel scatter_kernel tnsr3d fdm_do_fast schwarz_toext3d
                schwarz_toreg3d schwarz_extrude glsc3_many project_on project_ortho cfl)
set(f64_entries ${f32_entries} glsc3)
file(GLOB per_precision entries/entries.cpp step/module_entries.cpp)
file(GLOB sources CONFIGURE_DEPENDS *.cpp entries/*.cpp gather/*.cpp step/*.cpp)
list(REMOVE_ITEM sources ${per_precision})
add_library(semtune_neko_common OBJECT ${sources})
semtune_unite_by_folder(semtune_neko_common "^$")
target_link_libraries(semtune_neko_common PUBLIC semtune_adapter_common semtune_neko_case semtune
                                                 Threads::Threads ${CMAKE_DL_LIBS}
                      PRIVATE nlohmann_json::nlohmann_json)
foreach(precision f64 f32)
  # The adapter calls Neko's own kernels by name, so they have to be linked in and exported.
  set(flags -Wl,--export-dynamic)
  set(functions hipMemcpyAsync cudaMemcpyAsync)
  foreach(entry ${${precision}_entries})
    list(APPEND functions hip_${entry} cuda_${entry})
  endforeach()
  foreach(function ${functions})
    list(APPEND flags "-Wl,--wrap=${function},--undefined=${function}")
  endforeach()
  set(adapter semtune_neko_${precision})
  add_library(${adapter} SHARED ${per_precision})
  add_library(semtune::neko_${precision} ALIAS ${adapter})
  target_compile_definitions(${adapter} PRIVATE NEKO_PRECISION=${precision})
  target_link_libraries(${adapter} PRIVATE semtune_neko_common)
  target_link_options(${adapter} INTERFACE ${flags}
                      PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(${adapter} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
                                              EXPORT_NAME neko_${precision})
endforeach()
