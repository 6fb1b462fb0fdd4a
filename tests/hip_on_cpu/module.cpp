// HIP's calls for modules, launches and graphs.
#include <elf.h>

#include <cstring>
#include <memory>
#include <utility>

#include "device/host_library.hpp"
#include "machine.hpp"
#include "scheduler.hpp"
#include "support/text.hpp"

using namespace hip_on_cpu;

namespace {

struct Loaded {
  explicit Loaded(const std::string& code) : library(code) {}
  semtune::core::HostLibrary library;
  const Image* image = static_cast<const Image*>(library.symbol("hip_on_cpu_image"));
  int device = this_thread().device;
};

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
    if (loaded->image->arch != processor().name) return hipErrorNoBinaryForGpu;
    if (loaded->image->lds_end - loaded->image->lds_begin > processor().lds_bytes)
      return hipErrorInvalidImage;
    *module = reinterpret_cast<hipModule_t>(loaded.release());
    ++machine().control.live_objects;
    ++machine().control.live_modules;
    return hipSuccess;
  });
}

hipError_t hipModuleUnload(hipModule_t module) {
  return call(Kind::release, [&] {
    delete reinterpret_cast<Loaded*>(module);
    --machine().control.live_objects;
    --machine().control.live_modules;
    return hipSuccess;
  });
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  return call(Kind::plain, [&] {
    *function = reinterpret_cast<hipFunction_t>(module);
    // The library takes one function from each module that it loads.
    const Image*& image = reinterpret_cast<Loaded*>(module)->image;
    if (image->second != nullptr && std::string_view(name) == image->second->name)
      image = image->second;
    return std::string_view(name) == image->name ? hipSuccess : hipErrorNotFound;
  });
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned blocks, unsigned grid_y,
                                 unsigned grid_z, unsigned threads, unsigned block_y,
                                 unsigned block_z, unsigned dynamic_lds, hipStream_t stream,
                                 void** parameters, void** extra) {
  return call(Kind::plain, [&] {
    const Loaded& loaded = *reinterpret_cast<Loaded*>(function);
    if (loaded.device != this_thread().device) return hipErrorInvalidDevice;
    const bool modelled =
        grid_y * grid_z * block_y * block_z == 1 && dynamic_lds == 0 && extra == nullptr;
    if (!modelled || blocks == 0 || threads == 0 ||
        std::cmp_greater(threads, loaded.image->most_threads) ||
        std::uint64_t{blocks} * threads > UINT32_MAX) {
      return hipErrorInvalidConfiguration;
    }
    machine().control.last_stream = stream;
    machine().control.last_argument.assign(static_cast<const char*>(*parameters),
                                           loaded.image->argument_bytes);
    const auto launch = [=, argument = machine().control.last_argument, image = loaded.image] {
      const bool sound = run({image, argument.data(), blocks, threads,
                              static_cast<unsigned>(processor().wave_size), order_of_waves()});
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
