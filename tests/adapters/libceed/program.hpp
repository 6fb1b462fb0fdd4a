// Plays a program on libCEED, with a row of three elements.
#pragma once

#include <ceed.h>
#include <semtune/semtune_ceed.h>

#include <cstdlib>
#include <valarray>

#include "adapters/libceed/qfunctions.h"
#include "support/random.hpp"
#include "support/sandbox.hpp"

namespace semtune::test::on_ceed {

using Scalars = std::valarray<CeedScalar>;
using Results = std::vector<Scalars>;

// Says how a vector's values lie. With `gaps` it also holds values that are not the operator's.
enum class Order : std::uint8_t { interleaved, by_component, gaps, per_element };

// Owns a Ceed and all that is made on it.
class Program {
 public:
  static constexpr int elements = 3;

  explicit Program(const char* resource) { CeedInit(resource, &ceed); }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() {
    objects_.clear();
    CeedDestroy(&ceed);
  }

  template <class Object>
  Object keep(Object object, int (*destroy)(Object*)) {
    objects_.emplace_back(object, [destroy](Object last) { destroy(&last); });
    return object;
  }

  CeedVector vector(CeedElemRestriction restriction, double least = -1, double most = 1,
                    int blocks = 1) {
    CeedSize length = 0;
    CeedElemRestrictionGetLVectorSize(restriction, &length);
    Scalars values(length * blocks);
    for (CeedScalar& value : values) value = random_.between(least, most);
    CeedVector made = nullptr;
    CeedVectorCreate(ceed, length * blocks, &made);
    CeedVectorSetArray(made, CEED_MEM_HOST, CEED_COPY_VALUES, std::begin(values));
    return keep(made, CeedVectorDestroy);
  }

  // The nodes run backwards, and the last has no point. A restriction with `sides` below `dim` has
  // the first face of each element.
  CeedElemRestriction nodes(int dim, int lx, int components, Order order, int sides = 3) {
    const int places = power(lx, std::min(dim, sides));
    if (order == Order::per_element) return strided(places, components, true);
    const int along = elements * (lx - 1) + 1;
    const int count = along * power(lx, dim - 1) + 1;
    const int step = std::array{components, 1, components + 2}[static_cast<int>(order)];
    std::vector<CeedInt> offsets;
    for (int n = 0; n < elements * places; ++n) {
      const int node = n / places * (lx - 1) + n % lx + n % places / lx * along;
      offsets.push_back((count - 2 - node) * step + (order == Order::gaps ? 1 : 0));
    }
    // On a GPU the offsets are given in its memory, with which libCEED alone would crash.
    CeedMemType memory{};
    CeedGetPreferredMemType(ceed, &memory);
    const Device device(
        Options().backend(memory == CEED_MEM_HOST ? Backend::cpu : Backend::automatic));
    const auto given = device.allocate(offsets.size() * sizeof(CeedInt));
    device.copy(given.get(), offsets.data(), offsets.size() * sizeof(CeedInt),
                Direction::to_device);
    device.synchronize();
    CeedElemRestriction made = nullptr;
    CeedElemRestrictionCreate(ceed, elements, places, components,
                              order == Order::by_component ? count : 1,
                              CeedSize{count} * std::max(step, components), memory,
                              CEED_COPY_VALUES, static_cast<CeedInt*>(given.get()), &made);
    return keep(made, CeedElemRestrictionDestroy);
  }

  CeedElemRestriction strided(int places, int components, bool is_padded) {
    const std::array<CeedInt, 3> padded{components, 1, places * components + 1};
    CeedElemRestriction made = nullptr;
    CeedElemRestrictionCreateStrided(
        ceed, elements, places, components,
        CeedSize{elements} * (is_padded ? padded[2] : places * components),
        is_padded ? padded.data() : CEED_STRIDES_BACKEND, &made);
    return keep(made, CeedElemRestrictionDestroy);
  }

  // With a `length` of 1, the element reaches from 0 to 1.
  CeedBasis basis(int dim, int components, int lx, int points, CeedQuadMode rule = CEED_GAUSS,
                  double length = 2) {
    CeedBasis usual = nullptr;
    CeedBasisCreateTensorH1Lagrange(ceed, dim, components, lx, points, rule, &usual);
    keep(usual, CeedBasisDestroy);
    const auto table = [&](int (*getter)(CeedBasis, const CeedScalar**), int count, double factor) {
      const CeedScalar* values = nullptr;
      getter(usual, &values);
      return Scalars(Scalars(values, count) * factor);
    };
    CeedBasis made = nullptr;
    CeedBasisCreateTensorH1(ceed, dim, components, lx, points,
                            &table(CeedBasisGetInterp1D, lx * points, 1)[0],
                            &table(CeedBasisGetGrad1D, lx * points, 2 / length)[0],
                            &table(CeedBasisGetQRef, points, 1)[0],
                            &table(CeedBasisGetQWeights, points, length / 2)[0], &made);
    return keep(made, CeedBasisDestroy);
  }

  // Describes one input or output.
  struct Field {
    CeedEvalMode mode;
    int size;
    CeedElemRestriction restriction;
    CeedBasis basis;
    CeedVector vector = CEED_VECTOR_ACTIVE;
  };

  // Its context is `law`, in place.
  CeedOperator op(CeedQFunctionUser function, const std::string& source,
                  const std::vector<Field>& inputs, const std::vector<Field>& outputs) {
    CeedQFunction qfunction = nullptr;
    CeedQFunctionCreateInterior(ceed, 1, function, source.c_str(), &qfunction);
    if (context == nullptr) {
      CeedQFunctionContextCreate(ceed, &context);
      CeedQFunctionContextSetData(keep(context, CeedQFunctionContextDestroy), CEED_MEM_HOST,
                                  CEED_USE_POINTER, sizeof law, &law);
    }
    CeedQFunctionSetContext(keep(qfunction, CeedQFunctionDestroy), context);
    std::vector<Field> fields = inputs;
    fields.insert(fields.end(), outputs.begin(), outputs.end());
    for (std::size_t n = 0; n < fields.size(); ++n)
      (n < inputs.size() ? CeedQFunctionAddInput : CeedQFunctionAddOutput)(
          qfunction, std::to_string(n).c_str(), fields[n].size, fields[n].mode);
    CeedOperator made = nullptr;
    CeedOperatorCreate(ceed, qfunction, nullptr, nullptr, &made);
    for (int n = 0; const Field& field : fields)
      CeedOperatorSetField(made, std::to_string(n++).c_str(), field.restriction, field.basis,
                           field.vector);
    return keep(made, CeedOperatorDestroy);
  }

  CeedOperator on_values(CeedQFunctionUser function, const std::string& source,
                         CeedElemRestriction restriction, CeedBasis of_nodes) {
    const Field values{
        .mode = CEED_EVAL_INTERP, .size = 1, .restriction = restriction, .basis = of_nodes};
    return op(function, source, {values}, {values});
  }

  static Scalars values_of(CeedVector vector) {
    CeedSize length = 0;
    const CeedScalar* array = nullptr;
    CeedVectorGetLength(vector, &length);
    CeedVectorGetArrayRead(vector, CEED_MEM_HOST, &array);
    Scalars values(array, length);
    CeedVectorRestoreArrayRead(vector, &array);
    return values;
  }

  static Scalars applied(CeedOperator to_apply, CeedVector in, CeedVector out,
                         decltype(&CeedOperatorApply) apply = CeedOperatorApply) {
    apply(to_apply, in, out, CEED_REQUEST_IMMEDIATE);
    return values_of(out);
  }

  static int power(int base, int exponent) {
    return exponent == 0 ? 1 : base * power(base, exponent - 1);
  }

  Ceed ceed = nullptr;
  Law law{.factor = 3};
  CeedQFunctionContext context = nullptr;

 private:
  core::Random random_{5};
  std::vector<std::shared_ptr<void>> objects_;
};

using Scene = std::function<Results(Program&)>;

inline const char* own_resource() {
  const char* named = std::getenv("SEMTUNE_TEST_CEED_RESOURCE");
  return named != nullptr ? named : "/cpu/self/semtune";
}

// Runs the scene on our resource and on one of libCEED's, and gives what ours has logged.
inline std::string log_of_agreeing(Sandbox& box, const Scene& scene) {
  REQUIRE(semtune_ceed_register() == CEED_ERROR_SUCCESS);
  box.set("SEMTUNE_LOG", "info");
  if (std::getenv("SEMTUNE_TEST_CEED_RESOURCE") != nullptr) box.set("SEMTUNE_BACKEND", "auto");
  const std::ptrdiff_t earlier = std::ssize(box.messages());
  const auto results_on = [&](const char* resource) {
    Program program(resource);
    return scene(program);
  };
  const Results ours = results_on(own_resource());
  const Results due = results_on("/cpu/self/ref/serial");
  const std::string log =
      core::join({box.messages().begin() + earlier, box.messages().end()}, "\n");
  INFO(log);
  for (std::size_t n = 0; n < due.size(); ++n) {
    CAPTURE(n);
    CHECK(std::abs(ours.at(n) - due[n]).sum() < 1e-13 * std::abs(due[n]).sum());
  }
  return log;
}

}  // namespace semtune::test::on_ceed
