# cmake -DROOT=<kernels/> -DOUTPUT=<file.cpp> -P EmbedKernels.cmake
file(GLOB_RECURSE paths RELATIVE ${ROOT} ${ROOT}/*.h ${ROOT}/*.txt)
set(text "#include \"support/never_destroyed.hpp\"
#include \"kinds/source.hpp\"\n
const semtune::core::KernelFiles& semtune::core::kernel_files() {
  static const auto& files = *never_destroyed<KernelFiles>(KernelFiles{\n")
foreach(path ${paths})
  file(READ ${ROOT}/${path} contents)
  string(APPEND text "{\"${path}\", R\"embedded(${contents})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${text}});\n  return files;\n}\n")
