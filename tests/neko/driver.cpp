// driver PRECISION LX OPERATOR BASIS... calls the adapter as Neko does, with each basis in turn,
// and checks the values. OPERATOR may be `all`; a BASIS is gll, gauss, own, or mixed, which is an
// error. With NEKO_DRIVER_ON_HOST set, its arrays lie in the host's memory, as on an MI300A.
// driver PRECISION entries, and driver PRECISION step, call the rest of the adapter.
#include "neko/driver.hpp"

#include <iostream>
#include <thread>

#include "device/allocation.hpp"
#include "hip_on_cpu/control.hpp"
#include "kinds/element/basis.hpp"
#include "kinds/element/tensor.hpp"
#include "kinds/element/test_data.hpp"
#include "kinds/registry.hpp"
#include "model/reals.hpp"
#include "runtime/shared_library.hpp"

// Every argument is a pointer, and those that an entry does not take do no harm.
#define EIGHT void*, void*, void*, void*, void*, void*, void*, void*
using NekoEntry = void(EIGHT, EIGHT, EIGHT, EIGHT);
extern "C" {
[[gnu::visibility("default")]] void* glb_cmd_queue = nullptr;
NekoEntry hip_ax_helm, hip_ax_helm_vector, hip_ax_helm_stress_vector, hip_opgrad, hip_dudxyz,
    hip_conv1, hip_cdtp, hip_lambda2, hip_convect_scalar;
NekoEntry cuda_ax_helm, cuda_ax_helm_vector, cuda_ax_helm_stress_vector, cuda_opgrad, cuda_dudxyz,
    cuda_conv1, cuda_cdtp, cuda_lambda2, cuda_convect_scalar;
}

namespace {

using namespace semtune::core;

struct NekoSignature {
  std::string op;
  NekoEntry *hip, *cuda;
  std::string arguments;
};

std::vector<NekoSignature> signatures() {
  const std::string g = " g11 g22 g33 g12 g13 g23 ";
  const std::string m = " drdx dsdx dtdx drdy dsdy dtdy drdz dsdz dtdz ";
  return {{"ax_helm", hip_ax_helm, cuda_ax_helm, "w u dx dy dz dxt dyt dzt h1" + g + "nelv lx"},
          {"ax_helm_vector", hip_ax_helm_vector, cuda_ax_helm_vector,
           "au av aw u v w dx dy dz dxt dyt dzt h1" + g + "nelv lx"},
          {"ax_stress", hip_ax_helm_stress_vector, cuda_ax_helm_stress_vector,
           "au av aw u v w dx dy dz dxt dyt dzt h1 drdx drdy drdz dsdx dsdy dsdz dtdx dtdy dtdz "
           "jacinv w3 nelv lx"},
          {"opgrad", hip_opgrad, cuda_opgrad, "ux uy uz u dx dy dz" + m + "w3 nelv lx"},
          {"dudxyz", hip_dudxyz, cuda_dudxyz, "du u dr ds dt dx dy dz jacinv nelv lx"},
          {"conv1", hip_conv1, cuda_conv1, "du u vx vy vz dx dy dz" + m + "jacinv nelv gdim lx"},
          {"cdtp", hip_cdtp, cuda_cdtp, "dtx x dr ds dt dxt dyt dzt w3 nelv lx"},
          {"lambda2", hip_lambda2, cuda_lambda2, "l2 u v w dx dy dz" + m + "jacinv nelv lx"},
          {"convect_scalar", hip_convect_scalar, cuda_convect_scalar,
           "du u cr cs ct dx dy dz nelv lx"}};
}

std::map<std::string, std::string> contents_of(const ElementProblem& problem,
                                               const TestData& sample, bool mixed) {
  const std::size_t n = problem.lx();
  const Values d(problem.basis.derivative.data(), n * n);
  const auto bytes = [&](const Values& values) {
    return bytes_of({&values[0], values.size()}, problem.precision);
  };
  std::map<std::string, std::string> contents{{"w3", bytes(volume_weights(problem.basis))}};
  for (const std::string name : {"dx", "dy", "dz"}) {
    contents[name] = bytes(mixed && name == "dz" ? Values(2.0 * d) : d);
    contents[name + "t"] = bytes(d[std::gslice(0, {n, n}, {1, n})]);
  }
  const std::vector<Array>& arrays = problem.signature.arrays;
  for (std::size_t a = 0; a < arrays.size(); ++a) {
    contents[arrays[a].name] = sample.contents(a);
    contents[arrays[a].name].resize(arrays[a].bytes_for(sample.distinct_elements()), '\xff');
  }
  return contents;
}

// Null on a real GPU.
const hip_on_cpu::Control* stand_in() {
  const std::string library = environment("SEMTUNE_HIP_LIBRARY");
  if (library.empty()) return nullptr;
  return SharedLibrary::open(library).symbol<decltype(&hip_on_cpu_control)>("hip_on_cpu_control")();
}

long waits_so_far() { return stand_in() != nullptr ? stand_in()->waits : 0; }

void check_entry(const Device& device, const NekoSignature& entry, const ElementProblem& problem,
                 bool mixed) {
  const auto sample = make_element_test_data(problem, problem.op.reference);
  std::map<std::string, std::string> contents = contents_of(problem, *sample, mixed);
  std::map<std::string, int> integers{{"nelv", 0}, {"gdim", 3}, {"lx", problem.lx()}};
  const bool on_host = !environment("NEKO_DRIVER_ON_HOST").empty();
  std::map<std::string, Allocation> arrays;
  std::array<void*, 32> arguments{};
  auto* next = arguments.begin();
  for (const std::string& name : split(entry.arguments, ' ')) {
    if (integers.contains(name)) {
      *next++ = &integers[name];
      continue;
    }
    std::string& bytes = contents.at(name);
    if (on_host) {
      *next++ = bytes.data();
      continue;
    }
    *next++ = arrays.emplace(name, allocate_on(device, bytes.size())).first->second.get();
    device.copy(arrays.at(name).get(), bytes.data(), bytes.size(), Direction::to_device,
                glb_cmd_queue);
  }
  const auto call = [&] {
    std::apply(device.info().target.backend == Backend::hip ? entry.hip : entry.cuda, arguments);
  };
  call();
  integers["nelv"] = static_cast<int>(sample->distinct_elements());
  call();
  const long waits = waits_so_far();
  std::jthread(call).join();
  if (waits_so_far() != waits) throw std::runtime_error("it waited for matrices that it knows");

  std::vector<std::string_view> outputs;
  for (const Array& output : problem.signature.outputs()) {
    std::string& bytes = contents[output.name];
    if (!on_host) {
      device.copy(bytes.data(), arrays.at(output.name).get(), bytes.size(), Direction::to_host,
                  glb_cmd_queue);
    }
    outputs.emplace_back(bytes);
  }
  device.synchronize(glb_cmd_queue);
  const Verdict verdict = sample->judge(sample->arrange(sample->distinct_elements()), outputs);
  if (!verdict.ok()) throw std::runtime_error(problem.title() + ": " + verdict.fault);
}

void check_stream() {
  if (stand_in() != nullptr && stand_in()->last_stream != glb_cmd_queue)
    throw std::runtime_error("it was not launched on Neko's stream");
}

}  // namespace

int call_adapter(int argc, char** argv) try {
  const Words arguments(argv + 1, argv + argc);
  if (arguments.size() == 2) {
    (arguments[1] == "step" ? mock_neko::call_step
                            : mock_neko::call_entries)(parse_keyword<Precision>(arguments[0]));
    return 0;
  }
  const auto device = open_device(Backend::automatic);
  const auto queue = device->make_queue();
  glb_cmd_queue = queue->stream();
  for (const NekoSignature& entry : signatures()) {
    if (arguments.at(2) != "all" && arguments.at(2) != entry.op) continue;
    for (const std::string& basis : std::span(arguments).subspan(3)) {
      const int lx = std::stoi(arguments[1]);
      Basis matrices = make_basis(basis == "gauss" ? BasisKind::gauss : BasisKind::gll, lx);
      if (basis == "own") matrices.derivative[1] = matrices.weights[1] = 0.25;
      const auto problem = make_problem(lx, {.op = entry.op,
                                             .precision = parse_keyword<Precision>(arguments[0]),
                                             .objects = {{"basis", matrices}}});
      check_entry(*device, entry, dynamic_cast<const ElementProblem&>(*problem), basis == "mixed");
      check_stream();
      std::cout << entry.op << ' ' << basis << '\n';
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
