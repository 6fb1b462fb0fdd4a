// Operators that reach their values through a list or a numbering, on arrays of over 2^32 values.
#include <sys/mman.h>

#include <numeric>

#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

// Holds floats, of which only those that are used take memory, unless the device is a real GPU.
class HugeArray {
 public:
  HugeArray(const Plan& plan, std::size_t values)
      : plan_(plan), bytes_(values * sizeof(float)), on_gpu_(is_real_gpu(plan)) {
    if (on_gpu_) {
      if (semtune_allocate(plan.get(), bytes_, &memory_) != SEMTUNE_SUCCESS) memory_ = nullptr;
    } else {
      memory_ = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
      if (memory_ == MAP_FAILED) memory_ = nullptr;
    }
  }
  HugeArray(const HugeArray&) = delete;
  HugeArray& operator=(const HugeArray&) = delete;
  ~HugeArray() {
    if (on_gpu_) {
      semtune_free(plan_.get(), memory_);
    } else if (memory_ != nullptr) {
      munmap(memory_, bytes_);
    }
  }

  [[nodiscard]] float* data() const { return static_cast<float*>(memory_); }

  void set(std::size_t first, const std::vector<float>& values) const {
    if (!on_gpu_) std::ranges::copy(values, data() + first);
    if (on_gpu_)
      semtune_copy_to_device(plan_.get(), data() + first, values.data(), 4 * values.size());
  }

  [[nodiscard]] float at(std::size_t place) const {
    float value = on_gpu_ ? 0 : data()[place];
    if (on_gpu_) semtune_copy_to_host(plan_.get(), &value, data() + place, sizeof(value));
    return value;
  }

 private:
  static bool is_real_gpu(const Plan& plan) {
    return plan.backend() != "cpu" && json_of(plan)["device"] != "HIP on the CPU";
  }

  Plan plan_;
  std::size_t bytes_;
  bool on_gpu_;
  void* memory_ = nullptr;
};

Options in_f32() { return Options().precision(Precision::f32).mode(Mode::no_tune); }

bool is_on_cpu() { return core::environment("SEMTUNE_BACKEND") == "cpu"; }

}  // namespace

TAGGED_TEST_EVERYWHERE("A list reaches elements anywhere in an array", far_in_list,
                       "[unsanitized]") {
  constexpr std::int32_t far = (1 << 26) + 1;
  constexpr std::size_t first = std::size_t{64} * far;
  for (const std::string& pin :
       is_on_cpu() ? Words{"simd,exact"} : Words{"pencil,address=offset,exact", "1d,exact"}) {
    const Plan plan = tune_or_load(4, in_f32().op("mass").element_list(true).strategy(pin));
    const HugeArray u(plan, first + 64);
    const HugeArray w(plan, first + 64);
    const bool fits = u.data() != nullptr && w.data() != nullptr;
    SKIP_ON_THIS_HARDWARE_UNLESS(fits, "there is no room");
    u.set(64, std::vector(64, 2.0F));
    u.set(first, std::vector(64, 3.0F));
    w.set(64, {0});
    plan.apply(1, {w.data()}, {u.data(), u.data(), Array<std::int32_t>(plan, 1, far)});
    CHECK(w.at(first + 63) == 9);
    CHECK(w.at(64) == 0);
  }
}

TAGGED_TEST_EVERYWHERE("Launches through a numbering are cut by their largest array", far_numbered,
                       "[unsanitized]") {
  constexpr int values = 1 << 16;
  constexpr std::int64_t elements = values + 2;
  std::vector<std::int64_t> ids(8 * elements);
  std::iota(ids.rbegin(), ids.rend(), 0);
  const Numbering mesh(2, elements, ids);
  const Operator op = Operator("weighted", R"(
    void pointwise(const Node&, Output (&w)[2], Output (&f)[2], Field u, const real* c) {
      w[1].direct = f[1].direct = c[0] * u.value;
    })")
                          .output("w", Terms::direct, Storage().components(2))
                          .output("f", Terms::direct | Terms::to_nodes, Storage().components(2))
                          .per_node("u")
                          .per_element("c", values);
  const Plan plan =
      tune_or_load(2, in_f32().op(op).numbering(mesh).strategy(
                          is_on_cpu() ? "simd,exact" : "kstep,eb=16,address=offset,exact"));
  const HugeArray c(plan, elements * values);
  SKIP_ON_THIS_HARDWARE_UNLESS(c.data() != nullptr, "there is no room");
  c.set(values, {2});
  c.set((elements - 1) * values, {3});
  std::vector<float> at_nodes(mesh.nodes());
  std::iota(at_nodes.begin(), at_nodes.end(), 0.0F);
  Array<float> w(plan, 2 * ids.size());
  Array<float> f(plan, w.size());
  plan.apply(elements, {w, f}, {Array<float>(plan, at_nodes), c.data()});
  const std::vector<std::int64_t> node = mesh.node_of_point();
  CHECK(w.to_host()[ids.size() + 8] == 2 * at_nodes[node[8]]);
  CHECK(w.to_host().back() == 3 * at_nodes[node.back()]);
  CHECK(f.to_host()[ids.size() + node[8]] == 2 * at_nodes[node[8]]);
  CHECK(f.to_host()[ids.size() + node.back()] == 3 * at_nodes[node.back()]);
}

}  // namespace semtune::test
