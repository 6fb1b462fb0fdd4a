// write_seeds CACHE FOLDER writes the files of seeds that the cache's races bear on to the folder.
#include <iostream>

#include "cache/files.hpp"
#include "cache/store.hpp"
#include "measured_seeds.hpp"

using namespace semtune::core;

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: write_seeds CACHE FOLDER");
  std::vector<Entry> races;
  for (const auto& [entry, file] : Store({.cache_dir = argv[1]}, Log()).list("")) {
    const Key& key = entry.key;
    if (!entry.timing || !key.pin.empty() || key.parameters.tables.contains(HashedTable::of_source))
      continue;
    // With other seeds, the lines would be given the wrong results.
    const Request request(key.parameters.lx(), settings_behind(key));
    if (request.key({.target = target_named(key.arch)}, key.size_class).search_version !=
        key.search_version)
      throw std::runtime_error(file.string() + " was raced with other seeds than this build has");
    if (!races.empty() && races.front().key.arch != key.arch)
      throw std::runtime_error("the cache has the races of several chips");
    races.push_back(entry);
  }
  if (races.empty()) throw std::runtime_error("the cache has no race of a built-in operator");
  for (const Family* family : families()) {
    MeasuredSeeds seeds(*family);
    for (const Entry& entry : races) seeds.add(entry);
    if (seeds.races() == 0) continue;
    write_whole(std::filesystem::absolute(argv[2]) / (family->name + ".txt"), seeds.text());
    std::cout << fmt::format("{}: {} races\n", family->name, seeds.races());
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
