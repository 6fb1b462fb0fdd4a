#include "runtime/python_packages.hpp"

#include <algorithm>
#include <fstream>
#include <optional>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace semtune::core {
namespace {

namespace fs = std::filesystem;

// The worker, the program and the library each lie in a folder of the package.
std::optional<fs::path> folder_with_own_package(const fs::path& worker) {
  const fs::path package = worker.parent_path().parent_path();
  std::error_code absent;
  return fs::exists(package / "__init__.py", absent) ? std::optional(package.parent_path())
                                                     : std::nullopt;
}

// A folder from `pip install --target` may have any name, but NVIDIA's package shows in the path.
std::optional<fs::path> folder_with_package_of(const std::string& library) {
  for (const std::string_view name : {"/site-packages/", "/dist-packages/"}) {
    if (const auto at = library.rfind(name); at != std::string::npos)
      return library.substr(0, at + name.size() - 1);
  }
  if (fs::path(library).filename().string().starts_with("libsemtune."))
    return folder_with_own_package(library);
  const fs::path package = fs::path(library).parent_path().parent_path().parent_path();
  return package.filename() == "nvidia" ? std::optional(package.parent_path()) : std::nullopt;
}

}  // namespace

std::vector<fs::path> package_folders_in_use(const fs::path& worker, int caller) {
  std::vector<fs::path> folders;
  const auto add = [&](const std::optional<fs::path>& folder) {
    if (folder && std::ranges::count(folders, *folder) == 0) folders.push_back(*folder);
  };
  add(folder_with_own_package(worker));
  std::ifstream mappings(fmt::format("/proc/{}/maps", caller));
  for (std::string line; std::getline(mappings, line);) {
    const auto path = line.find('/');
    if (path != std::string::npos && line.find(" r-xp ") < path)
      add(folder_with_package_of(line.substr(path)));
  }
  return folders;
}

std::vector<fs::path> package_folders_of_python(const fs::path& worker) try {
  std::string python = "python3";
  if (const std::optional<fs::path> folder = folder_with_own_package(worker)) {
    // That folder is PREFIX/lib/python3.X/site-packages.
    const fs::path version = folder->parent_path();
    const fs::path own = version.parent_path().parent_path() / "bin" / version.filename();
    std::error_code absent;
    if (version.filename().string().starts_with("python3") && fs::exists(own, absent)) python = own;
  }
  const Finished asked = run_process({python, "-c", R"(import sys; print("\n".join(sys.path)))"});
  // The working folder is there as an empty line, and so is left out.
  const std::vector<std::string> lines = split(asked.output, '\n');
  std::vector<fs::path> folders(lines.begin(), lines.end());
  std::erase_if(folders, [](const fs::path& folder) { return folder.is_relative(); });
  return folders;
} catch (const Error&) {
  return {};
}

}  // namespace semtune::core
