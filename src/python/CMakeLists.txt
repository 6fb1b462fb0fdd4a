find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# In a domain of its own, the extension's settings of nanobind reach no other extension.
nanobind_add_module(
  semtune_python NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN semtune address_tables.cpp arrays.cpp
  exit_gate.cpp kernel_launcher.cpp launcher.cpp libraries.cpp module.cpp)
target_include_directories(semtune_python PRIVATE ..)
target_link_libraries(semtune_python PRIVATE semtune semtune_spdlog)
set_target_properties(semtune_python PROPERTIES OUTPUT_NAME _core INSTALL_RPATH $ORIGIN/lib)
# nanobind's own sources cannot be compiled as one unit.
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF)

# The package's folder has the shape of an installation, so that the worker is found as usual. A wheel
# cannot hold symbolic links, so the library goes in once, by the name that the loader asks for.
install(TARGETS semtune_python LIBRARY DESTINATION semtune COMPONENT python)
install(FILES $<TARGET_FILE:semtune> DESTINATION semtune/lib RENAME $<TARGET_SONAME_FILE_NAME:semtune>
        COMPONENT python)
install(TARGETS semtune_cli RUNTIME DESTINATION semtune/bin COMPONENT python)
install(TARGETS semtune_worker RUNTIME DESTINATION semtune/libexec COMPONENT python)

# The licence of nanobind's hash table stands only in that table's header.
install_notices(semtune/licenses python)
file(GLOB nanobind_license ${NB_DIR}-*.dist-info/licenses/LICENSE)
install(FILES ${nanobind_license} RENAME nanobind DESTINATION semtune/licenses COMPONENT python)
install(FILES ${NB_DIR}/ext/robin_map/include/tsl/robin_map.h OPTIONAL DESTINATION semtune/licenses
        COMPONENT python)
