# With CMAKE_UNITY_BUILD, compiles the sources of each folder as one unit, so that the JSON and
# formatting templates are instantiated once a folder. CMake's own batches would shift with every new
# file, and with them which local names may clash. Sources that match APART stay units of their own.
function(semtune_unite_by_folder target apart)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX ${apart})
  foreach(source ${sources})
    get_filename_component(folder ${source} DIRECTORY)
    get_filename_component(group ${folder} NAME)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
