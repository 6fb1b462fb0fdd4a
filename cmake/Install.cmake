# Everything finds the rest by a relative path, so the installed tree can be moved.
include(CMakePackageConfigHelpers)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/semtune)
file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH lib_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH include_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# install_library(<target> <export set> <what pkg-config says of it> [REQUIRES x] [CFLAGS x] [LIBS x])
function(install_library target export description)
  cmake_parse_arguments(pc "" "REQUIRES;CFLAGS" "LIBS" ${ARGN})
  if(NOT pc_LIBS)
    set(pc_LIBS -l${target})
  endif()
  list(JOIN pc_LIBS " " pc_LIBS)
  string(REPLACE _ - package ${target})
  configure_file(cmake/library.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  install(TARGETS ${target} EXPORT ${export})
endfunction()

install_library(semtune semtune-targets "${PROJECT_DESCRIPTION}")
if(SEMTUNE_FORTRAN)
  install_library(semtune_fortran semtune-targets "The Fortran module of semtune" REQUIRES semtune
                  CFLAGS "-I\${libdir}/semtune/fortran")
  install(DIRECTORY ${PROJECT_BINARY_DIR}/fortran DESTINATION ${CMAKE_INSTALL_LIBDIR}/semtune)
endif()
if(TARGET semtune_neko_f64)
  foreach(precision f64 f32)
    get_target_property(wraps semtune_neko_${precision} INTERFACE_LINK_OPTIONS)
    # Kept even if it comes ahead of libneko.a on the link line.
    install_library(
      semtune_neko_${precision} semtune-targets "semtune in place of Neko's ${precision} kernels"
      LIBS -Wl,--push-state,--no-as-needed,-lsemtune_neko_${precision},--pop-state ${wraps}
           "-Wl,-rpath,\${libdir}")
  endforeach()
endif()
if(SEMTUNE_CEED)
  # Kept even if the program calls nothing of it.
  install_library(semtune_ceed semtune-targets "semtune as a back end of libCEED" REQUIRES semtune
                  LIBS -Wl,--push-state,--no-as-needed,-lsemtune_ceed,--pop-state "-Wl,-rpath,\${libdir}")
endif()
if(SEMTUNE_MPI)
  # Kept even if it comes ahead of libsemtune_fortran.a, whose module calls it.
  install_library(semtune_mpi semtune-mpi-targets "semtune for MPI jobs" REQUIRES semtune
                  LIBS -Wl,--push-state,--no-as-needed,-lsemtune_mpi,--pop-state)
  install(EXPORT semtune-mpi-targets NAMESPACE semtune:: DESTINATION ${config_dir})
endif()
install(EXPORT semtune-targets NAMESPACE semtune:: DESTINATION ${config_dir})

configure_package_config_file(cmake/semtune-config.cmake.in semtune-config.cmake
                              INSTALL_DESTINATION ${config_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(semtune-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/semtune-config.cmake
              ${PROJECT_BINARY_DIR}/semtune-config-version.cmake DESTINATION ${config_dir})

install(TARGETS semtune_cli)
install(TARGETS semtune_worker RUNTIME DESTINATION ${CMAKE_INSTALL_LIBEXECDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY cache_schema request_schema DESTINATION ${CMAKE_INSTALL_DATADIR}/semtune)
install(FILES README.md CHANGELOG.md TYPE DOC)
install_notices(${CMAKE_INSTALL_DOCDIR}/licenses Unspecified)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The semtune developers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ | clang")
  include(CPack)
endif()
