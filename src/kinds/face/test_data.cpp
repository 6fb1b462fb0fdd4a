#include "kinds/face/test_data.hpp"

#include <cmath>

#include "support/random.hpp"

namespace semtune::core {
namespace {

// With less than 1 to keep, timing a kernel in place makes no value infinite.
constexpr double keep = 0.7;
constexpr double take = -1.3;

// Takes one face after another, in plain loops.
template <class Real>
std::string updated(const FaceProblem& problem, const std::vector<double>& given,
                    const std::vector<double>& other) {
  const std::size_t n = problem.lx();
  const std::array<std::size_t, 3> strides{1, n, n * n};
  std::vector<Real> u(given.begin(), given.end());
  for (std::size_t first = 0; first < u.size(); first += n * n * n) {
    for (int face = 0; face < 6; ++face) {
      const int normal = face / 2;
      const auto start_of = [&](std::size_t depth) {
        return first + strides.at(normal) * (face % 2 == 0 ? depth : n - 1 - depth);
      };
      for (std::size_t a = 1; a + 1 < n; ++a) {
        for (std::size_t b = 1; b + 1 < n; ++b) {
          const std::size_t within =
              a * strides.at((normal + 1) % 3) + b * strides.at((normal + 2) % 3);
          Real& value = u[start_of(problem.to_depth) + within];
          const auto source = static_cast<Real>(other[start_of(problem.from_depth) + within]);
          value = std::fma(static_cast<Real>(keep), value, static_cast<Real>(take) * source);
        }
      }
    }
  }
  return raw_bytes_of(u);
}

// Holds random fields, and the very bits that plain loops make of them.
class FaceData final : public TestData {
 public:
  explicit FaceData(const FaceProblem& problem)
      : precision_(problem.precision),
        points_(problem.workload.points_per_element),
        elements_(std::max<std::int64_t>(7, problem.workload.elements_in(20000))) {
    Random random(7);
    const auto add_field = [&] {
      std::vector<double> field(elements_ * points_);
      for (double& value : field) value = rounded(random.between(-1, 1), precision_);
      contents_.push_back(bytes_of(field, precision_));
      return field;
    };
    const std::vector<double> u = add_field();
    const std::vector<double> other = problem.has_other_array ? add_field() : u;
    for (const double scalar : {keep, take})
      contents_.push_back(bytes_of({&scalar, 1}, Precision::f64));
    expected_ =
        (precision_ == Precision::f64 ? updated<double> : updated<float>)(problem, u, other);
  }

  [[nodiscard]] std::int64_t distinct_elements() const override { return elements_; }
  [[nodiscard]] std::vector<TestSize> sizes() const override { return {{1}, {elements_}}; }
  [[nodiscard]] const std::string& contents(std::size_t array) const override {
    return contents_.at(array);
  }

  [[nodiscard]] Verdict judge(const Arrangement& arrangement,
                              const std::vector<std::string_view>& outputs) const override {
    const std::size_t bytes = points_ * real_bytes(precision_);
    for (std::int64_t element = 0; element < arrangement.elements(); ++element) {
      const std::string_view found = outputs[0].substr(element * bytes, bytes);
      const std::string_view wanted =
          std::string_view(expected_).substr(arrangement.original_of(element) * bytes, bytes);
      if (found == wanted) continue;
      const std::size_t q =
          (std::ranges::mismatch(found, wanted).in1 - found.begin()) / real_bytes(precision_);
      return {.fault = fmt::format("in element {}, u[{}] is {}, not {}", element, q,
                                   real_at(found, q, precision_), real_at(wanted, q, precision_))};
    }
    return {};
  }

 private:
  Precision precision_;
  std::int64_t points_;
  std::int64_t elements_;
  Words contents_;
  std::string expected_;
};

}  // namespace

std::unique_ptr<TestData> make_face_test_data(const FaceProblem& problem) {
  return std::make_unique<FaceData>(problem);
}

}  // namespace semtune::core
