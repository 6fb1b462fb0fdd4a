#include "adapters/neko/mock/entries.hpp"

#include <map>

#include "adapters/neko/mock/plain_loops.hpp"
#include "kinds/element/problem.hpp"
#include "kinds/registry.hpp"

extern "C" {
[[gnu::visibility("default")]] void* bufred_d = nullptr;
}

namespace mock_neko {
namespace {

using Count = const int*;

Basis basis_in(std::map<std::string, void*>& given, int lx) {
  Basis basis = make_basis(PointRule::gll, lx);
  const std::size_t size = std::size_t{1} * lx * lx;
  const Values d = given.contains("dx") ? arrays().read(given["dx"], size)
                                        : transposed(arrays().read(given["dxt"], size), lx);
  basis.derivative.assign(std::begin(d), std::end(d));
  if (given.contains("w3")) {
    const Values w3 = arrays().read(given["w3"], lx);
    for (int i = 0; i < lx; ++i) basis.weights[i] = w3[i] / std::pow(std::cbrt(w3[0]), 2);
  }
  return basis;
}

double element_operator(const std::string& name, const Arguments& arguments) {
  const ElementEntry& entry = *std::ranges::find(element_entries(), name, &ElementEntry::name);
  std::map<std::string, void*> given;
  for (std::size_t n = 0; n < entry.arguments.size(); ++n)
    given[entry.arguments[n]] = const_cast<void*>(arguments.at(n));
  const int lx = *static_cast<Count>(given["lx"]);
  const int elements = *static_cast<Count>(given["nelv"]);
  require(lx <= (name == "lambda2" ? 12 : 16), "Neko has no kernel of this size");

  const auto problem = make_problem(lx, {.op = entry.op});
  const std::span<const ArraySpec> outputs = problem->signature.outputs();
  std::vector<Values> inputs;
  for (const ArraySpec& input : problem->signature.callers_inputs())
    inputs.push_back(arrays().read(given.at(input.name), elements * cubed(lx)));
  const std::vector<Values> results =
      on_elements(dynamic_cast<const ElementProblem&>(*problem).op.reference, basis_in(given, lx),
                  elements, std::vector(outputs.size(), inputs[0]), inputs);
  for (std::size_t n = 0; n < outputs.size(); ++n)
    arrays().write(given.at(outputs[n].name), results[n]);
  return 0;
}

// Each point names its node, so the plain loops need not know the groups.
void gather_kernel(void* v, Count m, Count /*o*/, void* dg, void* u, Count n, void* gd,
                   Count /*nb*/, void* /*b*/, void* /*bo*/, Count op) {
  const Values points = arrays().read(u, *n);
  const auto node_of = arrays().read_as<int>(dg, *m);
  const auto point_of = arrays().read_as<int>(gd, *m);
  Values nodes(*m);
  for (int k = 0; k < *m; ++k) {
    double& node = nodes[node_of[k] - 1];
    const double value = points[point_of[k] - 1];
    node = k > 0 && node_of[k - 1] == node_of[k] ? combined(*op, node, value) : value;
  }
  arrays().write(v, nodes);
}

void scatter_kernel(void* v, Count m, void* dg, void* u, Count n, void* gd) {
  Values points = arrays().read(u, *n);
  const Values nodes = arrays().read(v, *m);
  const auto node_of = arrays().read_as<int>(dg, *m);
  const auto point_of = arrays().read_as<int>(gd, *m);
  for (int k = 0; k < *m; ++k) points[point_of[k] - 1] = nodes[node_of[k] - 1];
  arrays().write(u, points);
  // The adapter scatters a single value to learn the precision, which serves no call of Neko's.
  if (*n == 1) --state.own_calls;
}

void tnsr3d(void* v, Count nv, void* u, Count nu, void* a, void* bt, void* ct, Count nel) {
  require(std::max(*nu, *nv) <= 14, "Neko has no kernel of this size");
  const auto matrix = [&](void* array) { return arrays().read(array, std::size_t{1} * *nu * *nv); };
  arrays().write(
      v, tensor_product({matrix(a), transposed(matrix(bt), *nu), transposed(matrix(ct), *nu)}, *nv,
                        arrays().read(u, *nel * cubed(*nu))));
}

void fdm_do_fast(void* e, void* r, void* s, void* d, Count nl, Count nel) {
  const std::size_t n = *nel * cubed(*nl);
  arrays().write(e,
                 fdm(*nl, arrays().read(r, n), arrays().read(s, n / *nl * 6), arrays().read(d, n)));
  arrays().write(r, arrays().random(n));
}

void schwarz_toext3d(void* a, void* b, Count nx, Count nel) {
  arrays().write(a, extended(*nx, arrays().read(b, *nel * cubed(*nx))));
}

void schwarz_toreg3d(void* b, void* a, Count nx, Count nel) {
  arrays().write(b, stripped(*nx, arrays().read(a, *nel * cubed(*nx + 2))));
}

void schwarz_extrude(void* a1, Count l1, void* f1, void* a2, Count l2, void* f2, Count nx,
                     Count nel) {
  Values a = arrays().read(a1, *nel * cubed(*nx));
  extrude(*nx, a, *l1, arrays().on_host(f1, 1)[0], arrays().read(a2, a.size()), *l2,
          arrays().on_host(f2, 1)[0]);
  arrays().write(a1, (1 + state.error) * a);
}

Values over_ranks(const Values& sums) {
  ++state.sums_over_ranks;
  return sums * static_cast<double>(state.ranks);
}

void store(const Values& values, void* on_host) {
  arrays().bytes(values).copy(static_cast<char*>(on_host), std::string::npos);
}

std::vector<Values> vectors_in(void* list, int count, int size) {
  std::vector<Values> vectors;
  for (const void* vector : arrays().read_as<void*>(list, count))
    vectors.push_back(arrays().read(vector, size));
  return vectors;
}

double glsc3(void* a, void* b, void* c, Count n) {
  return over_ranks(
      products(arrays().read(a, *n) * arrays().read(b, *n), {arrays().read(c, *n)}))[0];
}

void glsc3_many(void* h, void* w, void* v, void* mult, Count j, Count n) {
  store(over_ranks(products(arrays().read(w, *n) * arrays().read(mult, *n), vectors_in(v, *j, *n))),
        h);
}

// Takes two rounds of Gram-Schmidt, and returns the last product of the first.
double project(void* b, void* xx, void* bb, void* mult, void* x, int count, int size, int used,
               double sign) {
  const std::vector<Values> solutions = vectors_in(xx, count, size);
  const std::vector<Values> sides = vectors_in(bb, count, size);
  double last = 0;
  for (const bool is_first : {true, false}) {
    const Values alpha = over_ranks(
        products(arrays().read(b, size) * arrays().read(mult, size), vectors_in(xx, count, size)));
    if (is_first) last = alpha[count - 1];
    for (int k = 0; k < used; ++k) {
      arrays().write(x, arrays().read(x, size) + sign * alpha[k] * solutions[k]);
      arrays().write(b, arrays().read(b, size) - alpha[k] * sides[k]);
    }
  }
  return last;
}

void project_on(void* /*alpha*/, void* b, void* xx, void* bb, void* mult, void* x, Count j,
                Count n) {
  arrays().write(x, Values(*n));
  project(b, xx, bb, mult, x, *j, *n, *j, 1);
}

void project_ortho(void* /*alpha*/, void* b, void* xx, void* bb, void* mult, void* x, Count j,
                   Count n, void* norm) {
  store({std::sqrt(project(b, xx, bb, mult, x, *j, *n, *j - 1, -1))}, norm);
}

template <class Result, class... Parameters>
double with_types(Result (*own)(Parameters...), const Arguments& arguments) {
  const auto typed = [&]<std::size_t... N>(std::index_sequence<N...>) {
    return std::tuple(static_cast<Parameters>(const_cast<void*>(arguments[N]))...);
  }(std::index_sequence_for<Parameters...>());
  if constexpr (std::is_void_v<Result>) {
    std::apply(own, typed);
    return 0;
  } else {
    return std::apply(own, typed);
  }
}

// Like Neko's, the buffer moves when it grows.
void redbuf_check_alloc(int count) {
  static int room = 0;
  if (count > room) bufred_d = arrays().with(Values(room = count));
}

void global_reduce_add(void* on_host, void* on_device, int count, void* stream) {
  std::string reals = arrays().bytes(Values(count));
  arrays().copy(reals.data(), on_device, reals.size(), Direction::to_host, stream);
  store(over_ranks(arrays().on_host(reals.data(), count)), on_host);
  state.stream_of_latest_sum = stream;
}

}  // namespace
}  // namespace mock_neko

using namespace mock_neko;

#define AS_IT_IS(name) name
#define DEFINE_AS(function, work)                       \
  double function(ALL_ARGUMENTS(AS_PARAMETER)) {        \
    const Arguments arguments{ALL_ARGUMENTS(AS_IT_IS)}; \
    ++state.own_calls;                                  \
    state.latest_arguments = arguments;                 \
    return state.reads_nothing ? 0 : (work);            \
  }
#define DEFINE_ENTRY(name, work) DEFINE_AS(hip_##name, work) DEFINE_AS(cuda_##name, work)
#define DEFINE_ELEMENT_ENTRY(name) DEFINE_ENTRY(name, element_operator(#name, arguments))
#define DEFINE_OTHER_ENTRY(name) DEFINE_ENTRY(name, with_types(name, arguments))
MOCK_ELEMENT_ENTRIES(DEFINE_ELEMENT_ENTRY)
MOCK_OTHER_ENTRIES(DEFINE_OTHER_ENTRY)

extern "C" {
#pragma GCC visibility push(default)
void hip_redbuf_check_alloc(int count) { redbuf_check_alloc(count); }
void cuda_redbuf_check_alloc(int count) { redbuf_check_alloc(count); }

void hip_global_reduce_add(void* on_host, void* on_device, int count, void* stream) {
  global_reduce_add(on_host, on_device, count, stream);
}
void cuda_global_reduce_add(void* on_host, void* on_device, int count, void* stream) {
  global_reduce_add(on_host, on_device, count, stream);
}

// NOLINTBEGIN(readability-identifier-naming)
int hipMemcpyAsync(void* to, const void* from, std::size_t bytes, int /*kind*/, void* stream) {
  ++state.own_calls;
  arrays().copy(to, from, bytes, Direction::to_host, stream);
  return 0;
}
int cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, int kind, void* stream) {
  return hipMemcpyAsync(to, from, bytes, kind, stream);
}
// NOLINTEND(readability-identifier-naming)

// The operation is 0 for a sum, and 1 for a maximum.
void device_mpi_allreduce_inplace(void* values, int count, int bytes, int operation) {
  require(bytes == (operation == 0 ? real_bytes(arrays().precision) : 8), "MPI got another type");
  if (operation == 1) return largest_over_ranks(static_cast<double*>(values));
  store(over_ranks(arrays().on_host(values, count)), values);
}
#pragma GCC visibility pop
}
