#include "support/sandbox.hpp"

#if SEMTUNE_WITH_CUDA
#include "runtime/cuda_calls.hpp"

namespace semtune::test {
namespace {

struct Driver : core::CudaCalls {
  Driver() : CudaCalls{core::SharedLibrary::open("libcuda.so.1")} {}

  SEMTUNE_BIND(begin_capture, cuStreamBeginCapture);
  SEMTUNE_BIND(end_capture, cuStreamEndCapture);
  SEMTUNE_BIND(instantiate, cuGraphInstantiateWithFlags);
  SEMTUNE_BIND(launch_graph, cuGraphLaunch);
};

}  // namespace

TEST_CASE("Tuning inside a CUDA stream capture leaves it whole, and apply is captured", "[gpu]") {
  Sandbox box;
  NEEDS_GPU(box);
  const Plan first = tune_or_load(0, Options().op("scal").mode(Mode::no_tune));
  SKIP_ON_THIS_HARDWARE_UNLESS(first.backend() == "cuda", "the GPU is not NVIDIA's");
  const Driver cuda;
  CUcontext context = nullptr;
  CHECK(cuda.get_context(&context) == CUDA_SUCCESS);
  CHECK(context == nullptr);
  REQUIRE(cuda.retain_primary_context(&context, 0) == CUDA_SUCCESS);
  REQUIRE(cuda.set_context(context) == CUDA_SUCCESS);

  Array<double> x(first, 1, 1.0);
  const Array<double> a(first, 1, 2.0);
  CUstream stream = nullptr;
  REQUIRE(cuda.create_stream(&stream, GENERATE(0U, 1U)) == CUDA_SUCCESS);
  REQUIRE(cuda.begin_capture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL) == CUDA_SUCCESS);
  const Plan plan = tune_or_load(0, Options().op("scal").effort(Effort::quick));
  CHECK(json_of(plan)["source"] == "tuned");
  plan.apply(1, {x}, {a}, stream);
  CUgraph graph = nullptr;
  CUgraphExec runnable = nullptr;
  REQUIRE(cuda.end_capture(stream, &graph) == CUDA_SUCCESS);
  REQUIRE(cuda.instantiate(&runnable, graph, 0) == CUDA_SUCCESS);
  for (int n = 0; n < 3; ++n) CHECK(cuda.launch_graph(runnable, stream) == CUDA_SUCCESS);
  plan.synchronize(stream);
  CHECK(x.to_host()[0] == 8);
  CHECK(cuda.set_context(nullptr) == CUDA_SUCCESS);
}

}  // namespace semtune::test
#endif
