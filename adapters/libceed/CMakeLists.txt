add_library(semtune_libceed INTERFACE)
target_include_directories(semtune_libceed SYSTEM INTERFACE ${CEED_INCLUDE_DIR})
target_link_libraries(semtune_libceed INTERFACE ${CEED_LIBRARY})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(semtune_ceed SHARED ${sources})
add_library(semtune::ceed ALIAS semtune_ceed)
semtune_unite_by_folder(semtune_ceed "^$")
target_link_libraries(semtune_ceed PUBLIC semtune
                      PRIVATE semtune_adapter_common semtune_libceed OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
target_link_options(semtune_ceed PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(semtune_ceed PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_NAME ceed)
# LD_PRELOAD also reaches the processes that a program starts, such as the compiler's workers, which know
# nothing of libCEED. So the installed library keeps the folder of the one that it was built for.
cmake_path(GET CEED_LIBRARY PARENT_PATH ceed_folder)
set_property(TARGET semtune_ceed APPEND PROPERTY INSTALL_RPATH ${ceed_folder})

# A QFunction's source is compiled with these beside the library. The first has all that it needs of
# libCEED, so the others are empty.
set(headers ${SEMTUNE_BUILD_LIB}/semtune/libceed)
configure_file(source/semtune_qfunction.h ${headers}/semtune_qfunction.h COPYONLY)
foreach(header ceed.h ceed/ceed.h ceed/types.h assert.h limits.h stdio.h stdlib.h string.h)
  file(CONFIGURE OUTPUT ${headers}/${header} CONTENT "")
endforeach()
install(DIRECTORY ${headers} DESTINATION ${CMAKE_INSTALL_LIBDIR}/semtune)
