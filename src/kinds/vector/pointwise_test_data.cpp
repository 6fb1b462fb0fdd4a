#include "kinds/pointwise/plain_kernel.hpp"
#include "kinds/vector/test_data.hpp"

namespace semtune::core {
namespace {

// A kernel with many components is tested on fewer places, which still fill several blocks.
std::int64_t largest_size_for(const Declaration& op) {
  int widest = 1;
  op.for_each_array([&](const ArraySpec& array) { widest = std::max(widest, array.components()); });
  return widest > 8 ? 17001 : 70001;
}

// Holds the results of a kernel whose function is called for each value.
class PointwiseTestData final : public VectorTestData {
 public:
  PointwiseTestData(const VectorProblem& problem, const BuildTools& tools)
      : VectorTestData(problem, largest_size_for(problem.op)) {
    const Declaration& op = problem.op;
    for (std::size_t n = 0; n < op.outputs.size(); ++n) {
      expected_.push_back(values(n));
      expected_[n].resize(VectorTestData::distinct_elements() * op.outputs[n].components(),
                          neutral_term(op.outputs[n].terms));
    }
    op.reference ? run_reference() : run_plain_kernel(tools);
    for (std::size_t n = 0; n < expected_.size(); ++n)
      require_finite_reference(problem, n, expected_[n]);
  }

  [[nodiscard]] Verdict judge(const Arrangement& arrangement,
                              const std::vector<std::string_view>& outputs) const override {
    const Declaration& op = problem().op;
    const double tolerance =
        tolerance_of(problem(), (op.own ? 32 : 4) * epsilon(problem().precision));
    // Only a user's reference can round its terms in another way than the kernel does.
    const double for_totals = problem().reference_source == ReferenceSource::caller
                                  ? std::max(tolerance, sum_tolerance)
                                  : sum_tolerance;
    Verdict verdict;
    for (std::size_t n = 0; n < expected_.size() && verdict.ok(); ++n) {
      const ArraySpec& output = op.outputs[n];
      merge_verdict(
          verdict,
          output.is_reduced()
              ? total_of(arrangement, output.terms, expected_[n])
                    .judge(fmt::format("with {} values, {}", arrangement.elements(), output.name),
                           real_at(outputs[n], 0, Precision::f64), for_totals)
              : judge_values(arrangement, n, outputs[n], expected_[n], tolerance));
    }
    return verdict;
  }

 private:
  void run_reference() {
    const Declaration& op = problem().op;
    const std::size_t first_input = problem().signature.outputs().size();
    std::vector<double*> outputs(op.outputs.size());
    std::vector<const double*> inputs(op.inputs.size());
    const Basis none;
    for (std::int64_t q = 0; q < VectorTestData::distinct_elements(); ++q) {
      for (std::size_t n = 0; n < outputs.size(); ++n)
        outputs[n] = &expected_[n][q * op.outputs[n].components()];
      for (std::size_t n = 0; n < inputs.size(); ++n)
        inputs[n] = &values(first_input +
                            n)[op.inputs[n].is_per_point() ? q * op.inputs[n].components() : 0];
      op.reference(none, outputs, inputs);
    }
  }

  void run_plain_kernel(const BuildTools& tools) {
    const VectorProblem plain({problem().op.as_in_reference(), problem().form}, problem().precision,
                              0);
    const std::vector<ArraySpec>& declared = plain.signature.arrays;
    std::vector<std::string> arrays;
    arrays.reserve(declared.size());
    for (std::size_t n = 0; n < declared.size(); ++n) {
      arrays.push_back(declared[n].is_struct()
                           ? declared[n].example
                           : bytes_of(n < expected_.size() ? expected_[n] : values(n),
                                      precision_of(declared[n])));
    }
    PlainKernel(plain, tools).run(VectorTestData::distinct_elements(), arrays);
    for (std::size_t n = 0; n < expected_.size(); ++n) {
      for (std::size_t q = 0; q < expected_[n].size(); ++q)
        expected_[n][q] = value_at(declared[n], arrays[n], q);
    }
  }

  std::vector<std::vector<double>> expected_;  // each output's values, or its terms
};

}  // namespace

std::unique_ptr<TestData> make_pointwise_test_data(const VectorProblem& problem,
                                                   const BuildTools& tools) {
  return std::make_unique<PointwiseTestData>(problem, tools);
}

}  // namespace semtune::core
