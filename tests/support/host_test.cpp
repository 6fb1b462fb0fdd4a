#include "support/host.hpp"

#include "support/sandbox.hpp"

namespace semtune::test {

TEST_CASE("The CPU's model is found on x86-64 and on aarch64") {
  const Sandbox box;
  const auto model_in = [&](const std::string& cpuinfo) {
    write_file(box.path("cpuinfo"), cpuinfo);
    return core::cpu_model(box.path("cpuinfo"));
  };
  CHECK(model_in("model\t\t: 1\nmodel name\t: AMD EPYC 7A53\n") == "AMD EPYC 7A53");
  CHECK(model_in("processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd4f\n") ==
        "Arm implementer 0x41 part 0xd4f");
}

}  // namespace semtune::test
