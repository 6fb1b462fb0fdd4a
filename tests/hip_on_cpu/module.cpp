// HIP's calls for modules, launches and graphs.
#include <elf.h>

#include <cstring>
#include <deque>
#include <memory>
#include <utility>

#include "device/host_library.hpp"
#include "machine.hpp"
#include "scheduler.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

using namespace hip_on_cpu;

namespace {

struct Loaded;

struct Function {
  const Loaded* module;
  Image image;
  std::vector<unsigned> parameter_bytes;
  bool is_users = false;
};

struct Loaded {
  explicit Loaded(const std::string& code)
      : library(code), is_users(code.find("hip_on_cpu_entry_0") != std::string::npos) {}

  static Image image_of(const Entry& entry) {
    return {entry.arch, "", 1024, entry.lds_begin, entry.lds_end, entry.run, 0, nullptr};
  }

  [[nodiscard]] Image first_image() const {
    return is_users ? image_of(entry(0))
                    : *static_cast<const Image*>(library.symbol("hip_on_cpu_image"));
  }

  [[nodiscard]] const Entry& entry(int number) const {
    return *static_cast<const Entry*>(
        library.symbol(fmt::format("hip_on_cpu_entry_{}", number).c_str()));
  }

  // Throws if the module has none of that name.
  [[nodiscard]] const Entry& entry_named(const char* name) const {
    int number = 0;
    while (*static_cast<void**>(library.symbol(fmt::format("semtune_entry_{}", number).c_str())) !=
           library.symbol(name))
      ++number;
    return entry(number);
  }

  semtune::core::HostLibrary library;
  bool is_users;
  int device = this_thread().device;
  std::deque<Function> functions;
  std::vector<const char*> symbols;
};

bool is_modelled(const Function& function, Dimensions grid, Dimensions block,
                 unsigned dynamic_lds) {
  constexpr unsigned most_dynamic_lds = 8192;
  const std::uint64_t threads = std::uint64_t{block.x} * block.y * block.z;
  const bool is_plain = grid.y * grid.z * block.y * block.z == 1 && dynamic_lds == 0;
  return (function.is_users ? dynamic_lds <= most_dynamic_lds : is_plain) &&
         std::min({grid.x, grid.y, grid.z}) > 0 && threads > 0 &&
         std::cmp_less_equal(threads, function.image.most_threads) &&
         std::uint64_t{grid.x} * block.x <= UINT32_MAX;
}

bool run_with(const Image& image, const std::vector<std::string>& values, bool is_users,
              Dimensions grid, Dimensions block, Order order) {
  std::vector<const void*> addresses;
  addresses.reserve(values.size());
  for (const std::string& value : values) addresses.push_back(value.data());
  return run({&image, is_users ? static_cast<const void*>(addresses.data()) : addresses.front(),
              grid, block, static_cast<unsigned>(processor().wave_size), order});
}

// As in HIP, an image comes without its size; an ELF file ends with its section headers.
std::string whole_image(const void* image) {
  Elf64_Ehdr header;
  std::memcpy(&header, image, sizeof(header));
  return {static_cast<const char*>(image),
          header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize};
}

Order order_of_waves() {
  const std::string order = semtune::core::environment("HIP_ON_CPU_ORDER");
  if (order == "forward") return Order::forward;
  return order == "backward" ? Order::backward : Order::shuffled;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  return call(Kind::unsafe, [&] {
    auto loaded = std::make_unique<Loaded>(whole_image(image));
    const Image image = loaded->first_image();
    if (image.arch != processor().name) return hipErrorNoBinaryForGpu;
    if (image.lds_end - image.lds_begin > processor().lds_bytes) return hipErrorInvalidImage;
    *module = reinterpret_cast<hipModule_t>(loaded.release());
    ++machine().control.live_objects;
    ++machine().control.live_modules;
    return hipSuccess;
  });
}

hipError_t hipModuleUnload(hipModule_t module) {
  return call(Kind::release, [&] {
    for (const char* symbol : reinterpret_cast<Loaded*>(module)->symbols)
      machine().symbols.erase(machine().symbols.find(symbol));
    delete reinterpret_cast<Loaded*>(module);
    --machine().control.live_objects;
    --machine().control.live_modules;
    return hipSuccess;
  });
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  return call(Kind::plain, [&] {
    Loaded& loaded = *reinterpret_cast<Loaded*>(module);
    Function found{.module = &loaded, .image = loaded.first_image(), .is_users = loaded.is_users};
    if (loaded.is_users) {
      const Entry& entry = loaded.entry_named(name);
      found.image = Loaded::image_of(entry);
      found.parameter_bytes.assign(&entry.parameter_bytes[0],
                                   &entry.parameter_bytes[entry.parameters]);
    } else {
      if (found.image.second != nullptr && std::string_view(name) == found.image.second->name)
        found.image = *found.image.second;
      if (std::string_view(name) != found.image.name) return hipErrorNotFound;
      found.parameter_bytes = {found.image.argument_bytes};
    }
    *function = reinterpret_cast<hipFunction_t>(&loaded.functions.emplace_back(std::move(found)));
    return hipSuccess;
  });
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* start, size_t* bytes, hipModule_t module,
                              const char* name) {
  return call(Kind::plain, [&] {
    Loaded& loaded = *reinterpret_cast<Loaded*>(module);
    *bytes = loaded.entry_named(name).bytes;
    *start = loaded.library.symbol(name);
    machine().symbols.emplace(loaded.symbols.emplace_back(static_cast<char*>(*start)), *bytes);
    return hipSuccess;
  });
}

hipError_t hipModuleLaunchKernel(hipFunction_t handle, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned dynamic_lds, hipStream_t stream,
                                 void** parameters, void** extra) {
  return call(Kind::plain, [&] {
    const Function& function = *reinterpret_cast<Function*>(handle);
    const Dimensions grid{grid_x, grid_y, grid_z};
    const Dimensions block{block_x, block_y, block_z};
    if (function.module->device != this_thread().device) return hipErrorInvalidDevice;
    if (extra != nullptr || !is_modelled(function, grid, block, dynamic_lds))
      return hipErrorInvalidConfiguration;
    std::vector<std::string> values;
    values.reserve(function.parameter_bytes.size());
    for (const unsigned bytes : function.parameter_bytes)
      values.emplace_back(static_cast<const char*>(parameters[values.size()]), bytes);
    machine().control.last_stream = stream;
    machine().control.last_argument = values.at(0);
    const auto launch = [=, image = function.image, is_users = function.is_users] {
      const bool sound = run_with(image, values, is_users, grid, block, order_of_waves());
      machine().faulted = machine().faulted || !sound;
      return hipSuccess;
    };
    // Before ROCm 5.3 this call takes no notice of a capture.
    if (stream == nullptr || stream != machine().capture.stream || version() < 50300000)
      return launch();
    machine().capture.launches.emplace_back(launch);
    return hipSuccess;
  });
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode /*mode*/) {
  return call(Kind::plain, [&] {
    machine().capture = {.stream = stream};
    return hipSuccess;
  });
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status) {
  return call(Kind::plain, [&] {
    const bool captures = stream != nullptr && stream == machine().capture.stream;
    *status = captures ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone;
    return hipSuccess;
  });
}

// The machine keeps one graph: the latest.
hipError_t hipStreamEndCapture(hipStream_t /*stream*/, hipGraph_t* /*graph*/) {
  return call(Kind::plain, [] {
    machine().capture.stream = nullptr;
    return machine().capture.spoilt ? hipErrorStreamCaptureInvalidated : hipSuccess;
  });
}

// There is one graph, which is the latest that was captured.
hipError_t hipGraphInstantiate(hipGraphExec_t* /*runnable*/, hipGraph_t /*graph*/,
                               hipGraphNode_t* /*error_node*/, char* /*log*/, size_t /*log_size*/) {
  return hipSuccess;
}

hipError_t hipGraphLaunch(hipGraphExec_t /*graph*/, hipStream_t /*stream*/) {
  return call(Kind::plain, [] {
    for (const auto& launch : machine().capture.launches) {
      if (const hipError_t status = launch(); status != hipSuccess) return status;
    }
    return hipSuccess;
  });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
