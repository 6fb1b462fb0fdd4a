#include "support/graph.hpp"

#include "device/device.hpp"

#if SEMTUNE_WITH_CUDA
#include "runtime/cuda_calls.hpp"
#endif
#if SEMTUNE_WITH_HIP
#include "runtime/hip_calls.hpp"
#endif

namespace semtune::test {
namespace {

#if SEMTUNE_WITH_CUDA
// Adds the calls for graphs to the library's table.
struct CudaGraphs : core::CudaCalls {
  CudaGraphs() : CudaCalls{core::SharedLibrary::open("libcuda.so.1")} {}

  SEMTUNE_BIND(begin_capture, cuStreamBeginCapture);
  SEMTUNE_BIND(end_capture, cuStreamEndCapture);
  SEMTUNE_BIND(instantiate, cuGraphInstantiateWithFlags);
  SEMTUNE_BIND(launch_graph, cuGraphLaunch);
};

void replay_on_cuda(const Plan& plan, int times, const std::function<void(void*)>& work) {
  const CudaGraphs cuda;
  CUcontext context = nullptr;
  CUstream stream = nullptr;
  CUgraph graph = nullptr;
  CUgraphExec runnable = nullptr;
  REQUIRE(cuda.retain_primary_context(&context, 0) == CUDA_SUCCESS);
  REQUIRE(cuda.set_context(context) == CUDA_SUCCESS);
  REQUIRE(cuda.create_stream(&stream, 0) == CUDA_SUCCESS);
  REQUIRE(cuda.begin_capture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL) == CUDA_SUCCESS);
  work(stream);
  REQUIRE(cuda.end_capture(stream, &graph) == CUDA_SUCCESS);
  REQUIRE(cuda.instantiate(&runnable, graph, 0) == CUDA_SUCCESS);
  for (int n = 0; n < times; ++n) CHECK(cuda.launch_graph(runnable, stream) == CUDA_SUCCESS);
  plan.synchronize(stream);
  CHECK(cuda.set_context(nullptr) == CUDA_SUCCESS);
}
#endif

#if SEMTUNE_WITH_HIP
// Adds the calls for graphs to the library's table.
struct HipGraphs : core::HipCalls {
  explicit HipGraphs(const std::string& library) : HipCalls{core::SharedLibrary::open(library)} {}

  SEMTUNE_BIND(begin_capture, hipStreamBeginCapture);
  SEMTUNE_BIND(end_capture, hipStreamEndCapture);
  SEMTUNE_BIND(instantiate, hipGraphInstantiate);
  SEMTUNE_BIND(launch_graph, hipGraphLaunch);
};

void replay_on_hip(const Plan& plan, int times, const std::function<void(void*)>& work) {
  const HipGraphs hip(core::open_device(core::Backend::hip)->info().runtime_library);
  hipStream_t stream = nullptr;
  hipGraph_t graph = nullptr;
  hipGraphExec_t runnable = nullptr;
  REQUIRE(hip.create_stream(&stream, 0) == hipSuccess);
  REQUIRE(hip.begin_capture(stream, hipStreamCaptureModeGlobal) == hipSuccess);
  work(stream);
  REQUIRE(hip.end_capture(stream, &graph) == hipSuccess);
  REQUIRE(hip.instantiate(&runnable, graph, nullptr, nullptr, 0) == hipSuccess);
  for (int n = 0; n < times; ++n) CHECK(hip.launch_graph(runnable, stream) == hipSuccess);
  plan.synchronize(stream);
  CHECK(hip.destroy_stream(stream) == hipSuccess);
}
#endif

}  // namespace

void replay_as_graph(const Plan& plan, [[maybe_unused]] int times,
                     [[maybe_unused]] const std::function<void(void*)>& work) {
#if SEMTUNE_WITH_CUDA
  if (plan.backend() == "cuda") return replay_on_cuda(plan, times, work);
#endif
#if SEMTUNE_WITH_HIP
  if (plan.backend() == "hip") return replay_on_hip(plan, times, work);
#endif
  FAIL("the back end " << plan.backend() << " has no graphs");
}

}  // namespace semtune::test
