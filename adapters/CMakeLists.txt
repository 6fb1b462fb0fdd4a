# An adapter is a client like any other. Its targets link nothing of src/, so they see only the
# public headers.
add_library(semtune_adapter_headers INTERFACE)
target_include_directories(semtune_adapter_headers INTERFACE . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(semtune_adapter_headers INTERFACE spdlog::spdlog)

file(GLOB common CONFIGURE_DEPENDS common/*.cpp)
add_library(semtune_adapter_common STATIC ${common})
target_link_libraries(semtune_adapter_common PUBLIC semtune_adapter_headers)
semtune_unite_by_folder(semtune_adapter_common "^$")

add_subdirectory(neko)
if(SEMTUNE_CEED)
  add_subdirectory(libceed)
endif()
