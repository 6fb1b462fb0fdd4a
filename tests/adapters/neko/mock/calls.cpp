// The linker's --wrap acts only on calls from another object than the one with the entries.
#include <map>

#include "adapters/neko/mock/entries.hpp"

namespace mock_neko {

double call(const std::string& entry, const Arguments& arguments) {
#define BOTH_FORMS(name) {#name, {hip_##name, cuda_##name}},
  static const std::map<std::string, std::pair<NekoEntry*, NekoEntry*>> all{
      MOCK_ELEMENT_ENTRIES(BOTH_FORMS) MOCK_OTHER_ENTRIES(BOTH_FORMS)};
  const auto& [hip, cuda] = all.at(entry);
  return std::apply(arrays().is_hip() ? hip : cuda, arguments);
}

const std::vector<ElementEntry>& element_entries() {
  static const std::vector<ElementEntry> all = [] {
    const std::string g = " g11 g22 g33 g12 g13 g23 ";
    const std::string m = " drdx dsdx dtdx drdy dsdy dtdy drdz dsdz dtdz ";
    const auto entry = [](const std::string& name, const std::string& arguments) {
      return ElementEntry{name, name == "ax_helm_stress_vector" ? "ax_stress" : name,
                          split(arguments, ' ')};
    };
    return std::vector{
        entry("ax_helm", "w u dx dy dz dxt dyt dzt h1" + g + "nelv lx"),
        entry("ax_helm_vector", "au av aw u v w dx dy dz dxt dyt dzt h1" + g + "nelv lx"),
        entry("ax_helm_stress_vector",
              "au av aw u v w dx dy dz dxt dyt dzt h1 drdx drdy drdz dsdx dsdy dsdz dtdx dtdy dtdz "
              "jacinv w3 nelv lx"),
        entry("opgrad", "ux uy uz u dx dy dz" + m + "w3 nelv lx"),
        entry("dudxyz", "du u dr ds dt dx dy dz jacinv nelv lx"),
        entry("conv1", "du u vx vy vz dx dy dz" + m + "jacinv nelv gdim lx"),
        entry("cdtp", "dtx x dr ds dt dxt dyt dzt w3 nelv lx"),
        entry("lambda2", "l2 u v w dx dy dz" + m + "jacinv nelv lx"),
        entry("convect_scalar", "du u cr cs ct dx dy dz nelv lx")};
  }();
  return all;
}

}  // namespace mock_neko
