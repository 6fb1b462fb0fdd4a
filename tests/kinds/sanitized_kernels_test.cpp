// The kernels' own source under AddressSanitizer and UBSan. Only a sanitized build can load them.
#include <sys/wait.h>
#include <unistd.h>

#include "support/kernel_bench.hpp"

#if defined(WITH_ADDRESS_SANITIZER)
namespace semtune::test {
namespace {

// The stand-in measures shared memory by the size of its globals, and switches stacks, so there
// only UBSan's bounds cover those two. The process has the sanitizers' library already.
void sanitize_kernels(Sandbox& box) {
  box.set("COMPILE_ONCE_FLAGS",
          "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all -nostdlib "
          "--param=asan-globals=0" +
              std::string(core::environment("SEMTUNE_BACKEND") == "hip" ? " --param=asan-stack=0"
                                                                        : ""));
}

// Each array is an allocation of just its size, so that a read past either end is seen too.
void run_on_exact_arrays(KernelBench& bench, const core::Candidate& candidate,
                         std::int64_t elements) {
  const core::Device& device = *bench.context.device;
  std::vector<core::Allocation> allocations;
  std::vector<void*> pointers;
  for (const core::ArraySpec& array : bench.request.problem.signature.arrays) {
    const std::size_t bytes = array.bytes_for(elements);
    pointers.push_back(allocations.emplace_back(core::allocate_on(device, bytes)).get());
    device.fill(pointers.back(), 0, bytes, nullptr);
  }
  bench.kernel(candidate).launch(elements, pointers, nullptr);
  device.synchronize(nullptr);
}

bool runs_cleanly(KernelBench& bench, const core::Candidate& candidate, std::int64_t elements) {
  bench.compile(candidate.source);
  const pid_t child = fork();
  if (child == 0) {
    // Tables and lists have to hold real indices, which only the test data has.
    const core::Problem& problem = bench.request.problem;
    if (problem.needs_numbering || problem.signature.list)
      _exit(bench.verdict(candidate).ok() ? 0 : 1);
    run_on_exact_arrays(bench, candidate, elements);
    _exit(0);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

void check_families(int lx, const Named& options, const Words& strategies,
                    const Operator* own = nullptr) {
  KernelBench bench(lx, options, own);
  for (const std::string& strategy : strategies) {
    INFO(bench.request.problem.title() << ": " << strategy);
    CHECK(runs_cleanly(bench, bench.candidate(strategy), lx > 0 ? 11 : 5003));
  }
}

void check_batches() {
  const Storage two = Storage().components(2).layout(Layout::interleaved);
  const Operator op =
      Operator("own", "void pointwise(Node, Output& w, Field u) { w.r = u.s + u.r; }",
               SEMTUNE_INDEPENDENT)
          .output("w", Terms::flux | Terms::to_nodes, two)
          .per_node("u", two);
  check_families(3, {{"dim", "2"}, {"lxd", "4"}},
                 {"batch,eb=5,chunk=48,derivatives=lines,ahead=1,relay=1"}, &op);
  check_families(2, {{"assemble", "point_blocks"}},
                 {"diagonal,eb=3,chunk=16,terms=2,unroll=1,probe=1"}, &op);
  check_families(2, {{"operator", "ax_helm_mass"}}, {"batch,eb=4,chunk=24,prefetch=1"});
}

void check_vector_families() {
  check_families(0, {{"operator", "axpy"}}, {"stream"});
  check_families(0, {{"operator", "xor"}}, {"stream"});
  check_families(0, {{"operator", "dot"}, {"precision", "f32"}}, {"reduce"});
  check_families(0, {{"operator", "cluster_max"}}, {"cluster,values=4"});
  check_families(0, {{"operator", "dot_many"}}, {"list_reduce,block=64,vectors=2"});
  check_families(3, {{"operator", "gather"}}, {"stream"});
  check_families(3, {{"operator", "gather_scatter"}}, {"groups,tiles=2"});
  check_families(5, {{"operator", "fdm"}}, {"fdm,eb=2,lines=2,planes=2"});
}

}  // namespace

TEST_CASE("The CPU's kernels are clean under the sanitizers") {
  Sandbox box;
  sanitize_kernels(box);
  check_families(3, {{"operator", "ax_helm_mass"}}, {"simd", "simd,evenodd=1,prefetch=1"});
  check_families(5, {{"operator", "ax_trilinear"}, {"precision", "f32"}}, {"simd"});
  check_families(2, {{"operator", "lambda2"}}, {"simd"});
  check_families(3, {{"operator", "advect_scalar"}, {"lxd", "5"}}, {"simd"});
  check_families(5, {{"operator", "mass"}, {"lxd", "3"}}, {"simd"});
  check_batches();
  check_vector_families();
}

TEST_CASE("The GPU's kernels are clean under the sanitizers") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  sanitize_kernels(box);
  check_families(5, {{"operator", "ax_helm_mass"}},
                 {"1d", "kstep,eb=4,pad=1,address=offset",
                  "pencil,eb=3,evenodd=1,ahead=2,pace=1,relay=1,handover=1", "matrix"});
  check_families(4, {}, {"pencil,eb=3,cubes=1,paired=1,once=1", "matrix,cubes=1"});
  check_families(3, {{"operator", "opgrad"}}, {"flat,chunk=100,relay=1"});
  check_families(3, {{"operator", "advect_scalar"}, {"lxd", "6"}},
                 {"convect,eb=2,stash=1", "pencil,eb=2", "kstep,eb=2"});
  check_batches();
  check_vector_families();
}

TEST_CASE("The sanitizers see a kernel's stray read, and its undefined arithmetic") {
  Sandbox box;
  const bool on_gpu = GENERATE(false, true);
  if (on_gpu) NEEDS_STAND_IN(box, "gfx90a");
  sanitize_kernels(box);
  KernelBench bench(0, {{"operator", "scal"}});
  const std::string start = "Operands<Value, 1> operands;";
  for (const char* fault : {"volatile real stray = arguments.output(0)[q + 1];",
                            "volatile int most = 2147483647; most = most + 1;"}) {
    CHECK_FALSE(runs_cleanly(bench, edited(bench.candidate("stream"), start, start + fault), 5003));
  }
}

}  // namespace semtune::test
#endif
