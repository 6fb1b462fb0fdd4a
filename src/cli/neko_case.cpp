// The adapter describes its kernels through the public interface, and this turns them into tasks.
// Many names exist both there and in the core, so this file is compiled apart from the others.
#include "cli/neko_case.hpp"

#include "api/boundary.hpp"
#include "neko/case_file/neko_case.hpp"
#include "support/file.hpp"

namespace semtune::cli {

std::vector<Task> tasks_of_neko_case(const Flags& flags,
                                     const std::vector<core::Precision>& precisions) try {
  Options options;
  for (const auto& [name, value] : flags.options) {
    if (name != "operator" && name != "precision") options.set(name, value);
  }
  const std::vector<neko::Kernel> kernels =
      neko::kernels_of_case(core::read_text(flags.case_file, neko::max_case_bytes), options);
  std::vector<Task> tasks;
  for (const core::Precision precision : precisions) {
    options.set("precision", core::name_of(precision));
    for (const neko::Kernel& kernel : kernels) {
      const neko::Request request = neko::request_for(kernel, options);
      tasks.push_back({request.lx, core::options_of(request.options.get()).resolve()});
    }
  }
  return tasks;
} catch (const std::runtime_error& error) {
  core::fail(SEMTUNE_BAD_ARGUMENT, "--case {}: {}", flags.case_file, error.what());
}

}  // namespace semtune::cli
