# Each unit instantiates the JSON and formatting templates again, which takes longer than its own code
# does. So few units are quickest for a whole build, and many are quickest after one edit.
set(SEMTUNE_UNITS 4 CACHE STRING "With CMAKE_UNITY_BUILD, the most units that a target is compiled in")

# With CMAKE_UNITY_BUILD, shares the target's folders out among the units. Sources that match APART stay
# units of their own.
function(semtune_unite_by_folder target apart)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX ${apart})
  list(TRANSFORM sources REPLACE "/[^/]+$" "" OUTPUT_VARIABLE folder_of_each)
  set(folders ${folder_of_each})
  list(REMOVE_DUPLICATES folders)
  list(SORT folders)
  list(LENGTH folders count)
  # A small target gains nothing from being split.
  list(LENGTH sources units)
  math(EXPR units "1 + ${units} / 16")
  if(units GREATER SEMTUNE_UNITS)
    set(units ${SEMTUNE_UNITS})
  endif()
  foreach(source folder IN ZIP_LISTS sources folder_of_each)
    list(FIND folders ${folder} index)
    math(EXPR unit "${index} * ${units} / ${count}")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP part_${unit})
  endforeach()
endfunction()
