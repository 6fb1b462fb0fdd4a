# cmake -DFOLDER=<source/> -DOUTPUT=<file.cpp> -P Embed.cmake
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*.h)
set(text "#include <stdexcept>\n\n#include \"neko/kernels/source_files.hpp\"\n
std::string_view semtune::neko::source_file(std::string_view name) {\n")
foreach(name ${names})
  file(READ ${FOLDER}/${name} contents)
  string(APPEND text "  if (name == \"${name}\") return R\"embedded(${contents})embedded\";\n")
endforeach()
file(WRITE ${OUTPUT} "${text}  throw std::logic_error(\"a kernel's source is missing\");\n}\n")
