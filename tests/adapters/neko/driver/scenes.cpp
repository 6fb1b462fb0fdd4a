// driver PRECISION SCENE [ARGUMENT]... plays one scene as a Neko of that precision.
// MOCK_NEKO_VERSION may be 2024 or 1.1, and with MOCK_NEKO_OTHER_RANK_DIFFERS set the second rank
// fails every check.
#include "adapters/neko/driver/scenes.hpp"

#include <iostream>
#include <map>

namespace mock_neko {

void report(const std::string& name) {
  std::cout << name << (std::exchange(state.own_calls, 0) == 0 ? ": semtune" : ": Neko") << '\n';
}

}  // namespace mock_neko

int run_scene(int argc, char** argv) try {
  using namespace mock_neko;
  const std::map<std::string, void (*)(const Words&)> scenes{{"elements", call_element_operators},
                                                             {"tensors", call_tensor_entries},
                                                             {"gather", call_gather_scatter},
                                                             {"sums", call_sums},
                                                             {"large", call_beyond_nekos_sizes},
                                                             {"overwrite", overwrite_matrix},
                                                             {"checks", call_for_checks},
                                                             {"poison", call_with_poison},
                                                             {"copies", copy_to_host}};
  const Words words(argv + 1, argv + argc);
  Arrays owner(parse_keyword<Precision>(words.at(0)));
  state.ranks = 2;
  state.other_rank_finds_difference = !environment("MOCK_NEKO_OTHER_RANK_DIFFERS").empty();
  scenes.at(words.at(1))({words.begin() + 2, words.end()});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
