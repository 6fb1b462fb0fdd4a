# The build tree has the shape of the installed one, so that the worker is found in one way in both.
include(GNUInstallDirs)

set(worker ${CMAKE_INSTALL_FULL_LIBEXECDIR}/semtune-worker)
file(RELATIVE_PATH SEMTUNE_WORKER_FROM_LIB ${CMAKE_INSTALL_FULL_LIBDIR} ${worker})
file(RELATIVE_PATH SEMTUNE_WORKER_FROM_BIN ${CMAKE_INSTALL_FULL_BINDIR} ${worker})

foreach(kind BIN LIB LIBEXEC)
  file(RELATIVE_PATH folder ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_${kind}DIR})
  set(SEMTUNE_BUILD_${kind} ${PROJECT_BINARY_DIR}/${folder})
endforeach()
set(CMAKE_INSTALL_RPATH $ORIGIN)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${SEMTUNE_BUILD_BIN})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${SEMTUNE_BUILD_LIB})
