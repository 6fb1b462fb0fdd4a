#include "neko/mock_entries.hpp"

#include "neko/mock_arrays.hpp"
#include "neko/plain_loops.hpp"

namespace mock_neko {
namespace {

Arrays& arrays() { return *Arrays::current; }

// Each point names its node, so the plain loops need not know the groups.
void gather_kernel(void* v, const int* m, const int* /*o*/, void* dg, void* u, const int* n,
                   void* gd, const int* /*nb*/, void* /*b*/, void* /*bo*/, const int* op,
                   void* /*stream*/) {
  const Values points = arrays().read(u, *n);
  const auto node_of = arrays().read_as<int>(dg, *m);
  const auto point_of = arrays().read_as<int>(gd, *m);
  Values nodes(*op == 1 ? 0 : -1e30, *m);
  for (int k = 0; k < *m; ++k) {
    double& node = nodes[node_of[k] - 1];
    node = *op == 1 ? node + points[point_of[k] - 1] : std::max(node, points[point_of[k] - 1]);
  }
  arrays().write(v, nodes);
}

void scatter_kernel(void* v, const int* m, void* dg, void* u, const int* n, void* gd,
                    const int* /*nb*/, void* /*b*/, void* /*bo*/, void* /*stream*/) {
  Values points = arrays().read(u, *n);
  const Values nodes = arrays().read(v, *m);
  const auto node_of = arrays().read_as<int>(dg, *m);
  const auto point_of = arrays().read_as<int>(gd, *m);
  for (int k = 0; k < *m; ++k) points[point_of[k] - 1] = nodes[node_of[k] - 1];
  arrays().write(u, points);
}

void tnsr3d(void* v, const int* nv, void* u, const int* nu, void* a, void* bt, void* ct,
            const int* nel) {
  const auto matrix = [&](void* array) { return arrays().read(array, std::size_t{1} * *nu * *nv); };
  const double factor = environment("MOCK_NEKO_IS_WRONG").empty() ? 1 : 1 + 1e-6;
  arrays().write(v, factor * tensor_product({matrix(a), transposed(matrix(bt), *nu),
                                             transposed(matrix(ct), *nu)},
                                            *nv, arrays().read(u, *nel * cubed(*nu))));
}

void fdm_do_fast(void* e, void* r, void* s, void* d, const int* nl, const int* nel,
                 void* /*stream*/) {
  const std::size_t n = *nel * cubed(*nl);
  arrays().write(e,
                 fdm(*nl, arrays().read(r, n), arrays().read(s, n / *nl * 6), arrays().read(d, n)));
  arrays().write(r, arrays().random(n));
}

void schwarz_toext3d(void* a, void* b, const int* nx, const int* nel, void* /*stream*/) {
  arrays().write(a, extended(*nx, arrays().read(b, *nel * cubed(*nx))));
}

void schwarz_toreg3d(void* b, void* a, const int* nx, const int* nel, void* /*stream*/) {
  arrays().write(b, stripped(*nx, arrays().read(a, *nel * cubed(*nx + 2))));
}

void schwarz_extrude(void* a1, const int* l1, const char* f1, void* a2, const int* l2,
                     const char* f2, const int* nx, const int* nel, void* /*stream*/) {
  const auto factor = [](const char* real) {
    return real_at({real, std::size_t{1} * real_bytes(arrays().precision)}, 0, arrays().precision);
  };
  Values a = arrays().read(a1, *nel * cubed(*nx));
  extrude(*nx, a, *l1, factor(f1), arrays().read(a2, a.size()), *l2, factor(f2));
  arrays().write(a1, a);
}

void glsc3_many(void* h, void* w, void* v, void* mult, const int* j, const int* n,
                void* later_stream) {
  latest_later_stream = later_stream;
  std::vector<double> sums;
  for (const void* vector : arrays().read_as<void*>(v, *j))
    sums.push_back(
        (arrays().read(w, *n) * arrays().read(vector, *n) * arrays().read(mult, *n)).sum());
  bytes_of(sums, arrays().precision).copy(static_cast<char*>(h), std::string::npos);
}

}  // namespace
}  // namespace mock_neko

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define DEFINE_FOR(backend, name, parameters, arguments) \
  void backend##_##name parameters {                     \
    ++mock_neko::own_calls;                              \
    mock_neko::name arguments;                           \
  }
#define DEFINE_ENTRY(...) DEFINE_FOR(hip, __VA_ARGS__) DEFINE_FOR(cuda, __VA_ARGS__)
MOCK_ENTRIES(DEFINE_ENTRY)

double hip_glsc3(void* a, void* b, void* c, const int* n) {
  ++mock_neko::own_calls;
  const mock_neko::Arrays& arrays = mock_neko::arrays();
  return (arrays.read(a, *n) * arrays.read(b, *n) * arrays.read(c, *n)).sum();
}
double cuda_glsc3(void* a, void* b, void* c, const int* n) { return hip_glsc3(a, b, c, n); }
