#include "adapters/neko/driver/scenes.hpp"

namespace mock_neko {

void copy_to_host(const Words& /*arguments*/) {
  constexpr int to_host = 2;
  // The large one is no multiple of the pieces that threads take.
  for (const auto& [name, count] : {std::pair("small", 100), {"large", 200'001}}) {
    const Values wanted = arrays().random(count);
    const void* on_device = arrays().with(wanted);
    Values found(count + 1);
    for (int turn = 1; turn <= 6; ++turn) {
      found = 7;
      const int status = (arrays().is_hip() ? hipMemcpyAsync : cudaMemcpyAsync)(
          &found[0], on_device, count * sizeof(double), to_host, glb_cmd_queue);
      require(status == 0 && std::equal(&wanted[0], &wanted[0] + count, &found[0]),
              "a copy is wrong");
      require(found[count] == 7, "a copy has passed its end");
      report(fmt::format("{} {}", name, turn));
    }
  }
}

}  // namespace mock_neko
