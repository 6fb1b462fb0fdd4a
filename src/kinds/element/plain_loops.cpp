#include "kinds/element/plain_loops.hpp"

#include "device/allocation.hpp"
#include "kinds/element/tensor.hpp"
#include "model/reals.hpp"

namespace semtune::core {
namespace {

// A Field or an Output of kernels/element/point.h: a value, then the parts for r, s and t.
constexpr std::size_t parts = 4;

int plain_threads(const Target& target) { return target.is_gpu() ? 64 : 1; }

// Computes one element at a time, with only the operator's function on the device.
class PlainLoops {
 public:
  PlainLoops(const ElementProblem& problem, const Device& device, const Binary& plain)
      : device_(device),
        problem_(problem),
        module_(device.load(plain, {.threads = plain_threads(device.info().target)})),
        queue_(device.make_queue()) {
    const std::size_t wide = problem_.op.outputs.size() + problem_.op.fields;
    for (const Array& array : problem_.signature.arrays) {
      const std::size_t n = arrays_.size();
      bytes_.emplace_back(array.bytes_for(1) * (n < wide ? parts : 1), '\0');
      arrays_.push_back(allocate_on(device, bytes_[n].size()));
      arguments_.arrays[n] = arrays_[n].get();
    }
  }

  void run(std::span<double* const> outputs, std::span<const double* const> inputs) {
    for (std::size_t n = 0; n < inputs.size(); ++n)
      upload(outputs.size() + n, inputs[n], std::cmp_less(n, problem_.op.fields));
    module_->run(arguments_, 1, queue_->stream());
    for (std::size_t n = 0; n < outputs.size(); ++n) {
      device_.copy(bytes_[n].data(), arrays_[n].get(), bytes_[n].size(), Direction::to_host,
                   queue_->stream());
      device_.synchronize(queue_->stream());
      store(weak_divergence(problem_.basis, {part(n, 1), part(n, 2), part(n, 3)}) + part(n, 0),
            outputs[n]);
    }
  }

 private:
  void upload(std::size_t array, const double* input, bool is_field) {
    Values values(bytes_[array].size() / problem_.real_bytes());
    if (is_field) {
      const Values u = values_at(problem_.basis, input);
      const Triple du = gradient(problem_.basis, u);
      for (std::size_t p = 0; p < parts; ++p)
        values[std::slice(p, u.size(), parts)] = p == 0 ? u : du[p - 1];
    } else {
      values = Values(input, values.size());
    }
    bytes_[array] = bytes_of({&values[0], values.size()}, problem_.precision);
    device_.copy(arrays_[array].get(), bytes_[array].data(), bytes_[array].size(),
                 Direction::to_device, queue_->stream());
  }

  [[nodiscard]] Values part(std::size_t array, std::size_t p) const {
    Values values(problem_.element_points());
    for (std::size_t q = 0; q < values.size(); ++q)
      values[q] = real_at(bytes_[array], q * parts + p, problem_.precision);
    return values;
  }

  const Device& device_;
  const ElementProblem& problem_;
  std::unique_ptr<Module> module_;
  std::unique_ptr<Queue> queue_;
  std::vector<std::string> bytes_;
  std::vector<Allocation> arrays_;
  KernelArguments arguments_{.count = 1};
};

}  // namespace

Source plain_source(const ElementProblem& problem, const Target& target) {
  return problem.helper_source("plain.h", target, plain_threads(target));
}

Reference plain_loops(const ElementProblem& problem, const BuildTools& tools) {
  const Binary plain = tools.compile(plain_source(problem, tools.device.info().target));
  const auto loops = std::make_shared<PlainLoops>(problem, tools.device, plain);
  return
      [loops](const Basis& /*basis*/, auto outputs, auto inputs) { loops->run(outputs, inputs); };
}

}  // namespace semtune::core
