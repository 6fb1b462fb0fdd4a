// Users' own vector kernels, against plain loops.
#include <sys/mman.h>

#include "support/kernel_bench.hpp"

namespace semtune::test {
namespace {

Operator cg_update() {
  return Operator("cg_update", read_file(SOURCE_DIR "/benchmarks/requests/cg_update.h"),
                  SEMTUNE_VECTOR)
      .output("x", Terms::in_place)
      .output("r", Terms::in_place)
      .output("rr", Terms::sum)
      .per_point("p")
      .per_point("w")
      .result("rho")
      .result("pw");
}

Operator extremes() {
  return Operator("extremes", R"(
    inline void pointwise(double& low, real& z, double& high, double& above, real x, double limit, const real* c) {
      z = c[0] + c[1] * x;
      low = x;
      if (!(x < limit)) high = x;
      above = x > limit;
    })",
                  SEMTUNE_VECTOR)
      .output("low", Terms::min)
      .output("z", Terms::direct)
      .output("high", Terms::max)
      .output("above", Terms::sum)
      .per_point("x")
      .host_scalar("limit")
      .uniform("c", 2);
}

Plan own_plan(const Operator& op, Named options = {}) {
  options.insert({"mode", "no-tune"});
  return tune_or_load(0, options_of(options).op(op));
}

// The values are whole numbers and alpha is 1/2, so that every result is exact.
template <class Real>
void check_cg_update(const Plan& plan, std::size_t count, std::size_t skip) {
  const std::size_t size = count + skip + 3;
  std::array<std::vector<Real>, 4> host;
  for (std::size_t q = 0; q < 4 * size; ++q) host[q % 4].push_back(static_cast<Real>(q % 23) - 9);
  Array<Real> x(plan, host[0]);
  Array<Real> r(plan, host[1]);
  const Array<Real> p(plan, host[2]);
  const Array<Real> w(plan, host[3]);
  Array<double> scalars(plan, {3, 6, -1});
  Array<std::byte> workspace(plan, plan.workspace_bytes());
  plan.apply(count, {x.data(), r.data() + skip, scalars.data() + 2, workspace},
             {p, w, scalars.data(), scalars.data() + 1});
  double rr = 0;
  for (std::size_t q = 0; q < count; ++q) {
    host[0][q] += host[2][q] / 2;
    const double residual = host[1][q + skip] -= host[3][q] / 2;
    rr += residual * residual;
  }
  INFO(count << " values, " << skip << " skipped");
  CHECK((x.to_host() == host[0]));
  CHECK((r.to_host() == host[1]));
  CHECK(scalars.to_host()[2] == rr);
}

// Holds floats that are all zero. On the CPU and the stand-in, all but the first and the last
// stretch share their memory, so they must stay zero.
class LongVector {
 public:
  static constexpr std::size_t stretch = std::size_t{1} << 24U;

  LongVector(const core::Device& device, bool is_host_memory, std::int64_t count)
      : bytes_((4 * count / stretch + 1) * stretch) {
    if (!is_host_memory) {
      on_device_ = core::allocate_on(device, bytes_);
      device.fill(data_ = on_device_.get(), 0, bytes_, nullptr);
      return;
    }
    const int access = PROT_READ | PROT_WRITE;
    data_ = mmap(nullptr, bytes_, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    const core::File zeros = core::File::in_memory(std::string(stretch, 0));
    for (std::size_t at = stretch; at + stretch < bytes_; at += stretch) {
      REQUIRE(mmap(static_cast<char*>(data_) + at, stretch, access,
                   MAP_SHARED | MAP_FIXED | MAP_POPULATE, zeros.descriptor(), 0) != MAP_FAILED);
    }
  }
  LongVector(const LongVector&) = delete;
  LongVector& operator=(const LongVector&) = delete;
  ~LongVector() {
    if (!on_device_) munmap(data_, bytes_);
  }

  [[nodiscard]] float* data() const { return static_cast<float*>(data_); }

 private:
  std::size_t bytes_;
  core::Allocation on_device_;
  void* data_ = nullptr;
};

void check_long_cg_update(bool is_host_memory, const std::string& pin) {
  constexpr std::int64_t count = (std::int64_t{1} << 31U) + 1027;
  const Plan plan = own_plan(cg_update(), {{"precision", "f32"}, {"strategy", pin}});
  const auto device = core::open_device(settings_of({}).backend);
  const LongVector x(*device, is_host_memory, count);
  const LongVector r(*device, is_host_memory, count);
  const LongVector p(*device, is_host_memory, count);
  const std::map<std::int64_t, float> marks{{5, 2}, {count - 1025, 4}, {count - 1, 6}, {count, 8}};
  // The stand-in copies only within its own allocations.
  const auto copier = is_host_memory ? core::open_device(core::Backend::cpu)
                                     : core::open_device(settings_of({}).backend);
  for (const auto& [q, value] : marks)
    copier->copy(p.data() + q, &value, 4, core::Direction::to_device, nullptr);
  Array<double> scalars(plan, {3, 6, -1});
  Array<std::byte> workspace(plan, plan.workspace_bytes());
  plan.apply(count, {x.data(), r.data(), scalars.data() + 2, workspace},
             {p.data(), p.data(), scalars.data(), scalars.data() + 1});
  CHECK(scalars.to_host()[2] == 1 + 4 + 9);
  for (const auto& [q, value] : marks) {
    float result = -1;
    copier->copy(&result, x.data() + q, 4, core::Direction::to_host, nullptr);
    copier->synchronize(nullptr);
    CHECK(result == (q < count ? value / 2 : 0));
  }
}

}  // namespace

TEST_EVERYWHERE("The fused CG update agrees with plain loops at every length and alignment",
                fused) {
  const Plan in_double = own_plan(cg_update());
  const Plan in_single = own_plan(cg_update(), {{"precision", "f32"}});
  for (const std::size_t count : {0, 1, 2047, 2048, 10001}) {
    check_cg_update<double>(in_double, count, count % 2);
    check_cg_update<float>(in_single, count, 1 - count % 2);
  }
}

TEST_CASE("The fused CG update takes more than 2^31 values (CPU)", "[thorough]") {
  const Sandbox box;
  check_long_cg_update(true, "reduce,block=16,values=1024,exact");
}

TEST_CASE("The fused CG update takes more than 2^31 values (stand-in)", "[thorough]") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  box.set("COMPILE_ONCE_FLAGS", "-O2");
  check_long_cg_update(true, "reduce,block=64,values=4,grid=0,exact");
}

TEST_CASE("The fused CG update takes more than 2^31 values (GPU)", "[gpu]") {
  Sandbox box;
  NEEDS_GPU(box);
  SKIP_ON_THIS_HARDWARE_UNLESS(core::open_device(core::Backend::automatic)->free_bytes() > 27e9,
                               "the GPU is too small");
  check_long_cg_update(false, "reduce,exact");
}

TEST_EVERYWHERE("One kernel has a minimum, a maximum, a sum and a scalar from the host", several) {
  const Plan plan = own_plan(extremes());
  std::vector<double> values(5001);
  for (std::size_t q = 0; q < values.size(); ++q)
    values[q] = static_cast<double>(q * 37 % 5001) - 100;
  Array<double> x(plan, values);
  Array<double> z(plan, values.size());
  const Array<double> c(plan, {1, 2});
  Array<double> totals(plan, 3);
  Array<std::byte> workspace(plan, plan.workspace_bytes());
  const auto run = [&](std::int64_t count, double limit) {
    plan.apply(count, {totals.data(), z, totals.data() + 1, totals.data() + 2, workspace},
               {x, &limit, c});
    return totals.to_host();
  };
  CHECK(run(5001, 4890) == std::vector<double>{-100, 4900, 10});
  CHECK(z.to_host().back() == 1 + 2 * values.back());
  CHECK(run(5001, 1e6) == std::vector<double>{-100, -HUGE_VAL, 0});
  CHECK(run(0, 0) == std::vector<double>{HUGE_VAL, -HUGE_VAL, 0});
  values[777] = NAN;
  x.assign(values);
  CHECK(std::isnan(run(5001, 0)[0]));
  CHECK(std::isnan(run(5001, 0)[1]));
}

TEST_EVERYWHERE("A user's vector kernel is tuned, cached and pinned, and needs no input",
                own_tuning) {
  const Operator square =
      Operator("square", "inline void pointwise(real& x) { x *= x; }", SEMTUNE_VECTOR)
          .output("x", Terms::in_place);
  const Named tuning{{"mode", "auto"},
                     {"effort", "quick"},
                     {"elements", "1"},
                     {"strategy", "square:stream,block=1024"}};
  CHECK(json_of(own_plan(square, tuning))["source"] == "tuned");
  const Plan plan = own_plan(square, tuning);
  CHECK(json_of(plan)["source"] == "cache");
  CHECK_THAT(plan.strategy(), CONTAINS("block=1024"));
  Array<double> x(plan, {3, -4});
  void* const output = x.data();
  REQUIRE(semtune_apply(plan.get(), 2, &output, 1, nullptr, 0, nullptr) == SEMTUNE_SUCCESS);
  CHECK(x.to_host() == std::vector<double>{9, 16});
}

TEST_CASE(
    "A vector kernel that skips its tail, counts a value twice or soils its workspace fails") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  const Operator op = cg_update();
  KernelBench bench(0, {{"precision", "f32"}}, &op);
  const core::Candidate right = bench.candidate("reduce,block=64");
  CHECK(bench.verdict(right).ok());
  const auto fault_with = [&](const std::string& from, const std::string& to) {
    return bench.verdict(edited(right, from, to)).fault;
  };
  CHECK_THAT(fault_with("if (q + n < arguments.count)", "if (false)"),
             CONTAINS("with 1 values, x[0] is"));
  CHECK_THAT(fault_with("if (q + n < arguments.count)",
                        "if (q + n == arguments.count && n > 0) running[n] = running[n - 1];"
                        "if (q + n < arguments.count)"),
             CONTAINS("with 1 values, rr is"));
  CHECK_THAT(fault_with("if (exists(n)) partial", "if (false) partial"), CONTAINS("workspace"));
}

TEST_CASE("A vector kernel that does not fit its declaration is refused in the user's terms") {
  const Sandbox box;
  const auto with = [](const std::string& parameters) {
    own_plan(Operator("mine", "inline void pointwise(" + parameters + ") {}", SEMTUNE_VECTOR)
                 .output("x", Terms::in_place)
                 .output("s", Terms::sum)
                 .per_point("p")
                 .host_scalar("a"));
  };
  check_fails(SEMTUNE_COMPILE_FAILED, "must be `real& x`",
              [&] { with("real x, double& s, real p, double a"); });
  check_fails(SEMTUNE_COMPILE_FAILED, "must be `double& s`",
              [&] { with("real& x, double s, real p, double a"); });
  check_fails(SEMTUNE_COMPILE_FAILED, "the parameter a is in the place",
              [&] { with("real& x, double& s, double a, real p"); });
  check_fails(SEMTUNE_COMPILE_FAILED, "the parameter s is in the place",
              [&] { with("double& s, real& x, real p, double a"); });
  check_fails(SEMTUNE_COMPILE_FAILED, "parameter 3 of pointwise is `real& p`",
              [&] { with("real& x, double& s, real& p, double a"); });

  Operator op("mine", "", SEMTUNE_VECTOR);
  check_fails(SEMTUNE_BAD_ARGUMENT, "no fluxes", [&] { op.output("w", Terms::flux); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "stands alone",
              [&] { op.output("w", Terms::sum | Terms::max); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "SEMTUNE_PER_POINT", [&] { op.field("u"); });
  for (int n = 0; n < 31; ++n) op.output("x", Terms::direct);
  check_fails(SEMTUNE_BAD_ARGUMENT, "workspace included", [&] { op.output("s", Terms::sum); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "must be 0 for the vector kernel",
              [] { tune_or_load(4, Options().op(cg_update())); });
}

TEST_CASE("A user's operator may have a built-in's name, and macros of any name") {
  const Sandbox box;
  const std::string source =
      "#define rows 2\n  # define block(x) x\n"
      "inline void pointwise(double& s, real x) { s = rows * block(x); }";
  const Plan plan =
      own_plan(Operator("dot", source, SEMTUNE_VECTOR).output("s", Terms::sum).per_point("x"));
  Array<double> s(plan, 1);
  Array<std::byte> workspace(plan, plan.workspace_bytes());
  plan.apply(2, {s, workspace}, {Array<double>(plan, {3, 4})});
  CHECK(s.to_host()[0] == 14);
  rows_of({"cache", "prune", "--stale"});
  CHECK(files_in(box.cache(), ".json").size() == 1);
}

}  // namespace semtune::test
