// Where pip has put its packages, some of which hold a vendor's libraries. Each list has folders
// such as site-packages, in the order in which to search them.
#pragma once

#include <filesystem>
#include <vector>

namespace semtune::core {

// `worker` is the path of semtune-worker. This gives the folder with the package semtune, if the
// worker is part of that, and those from which the process `caller` has loaded a library.
std::vector<std::filesystem::path> package_folders_in_use(const std::filesystem::path& worker,
                                                          int caller);

// Asks the Python whose package has the worker, or else the one on PATH. This takes far longer.
std::vector<std::filesystem::path> package_folders_of_python(const std::filesystem::path& worker);

}  // namespace semtune::core
