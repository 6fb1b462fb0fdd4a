// Calls the entries of mock_entries.hpp, checks the values, and prints whose kernel ran.
#include <iostream>

#include "kinds/element/basis.hpp"
#include "kinds/numbering/mesh.hpp"
#include "neko/driver.hpp"
#include "neko/gather_tables.hpp"
#include "neko/mock_arrays.hpp"
#include "neko/mock_entries.hpp"
#include "neko/plain_loops.hpp"

#define NEKO(name) (Arrays::current->is_hip() ? hip_##name : cuda_##name)

namespace mock_neko {
namespace {

constexpr int lx = 4;
constexpr int elements = 5;

void report(const std::string& name) {
  std::cout << name << (std::exchange(own_calls, 0) == 0 ? ": semtune" : ": Neko") << '\n';
}

void call_tnsr3d(Arrays& arrays, const std::string& name, int from,
                 const std::array<Values, 3>& matrices) {
  const int to = static_cast<int>(matrices[0].size()) / from;
  const Values u = arrays.random(elements * cubed(from));
  void* v = arrays.with(arrays.random(elements * cubed(to)));
  NEKO(tnsr3d)(v, &to, arrays.with(u), &from, arrays.with(matrices[0]),
               arrays.with(transposed(matrices[1], to)), arrays.with(transposed(matrices[2], to)),
               &elements);
  arrays.expect(name, v, tensor_product(matrices, to, u));
  report(name);
}

void call_tensor_entries(Arrays& arrays) {
  const Values up = interpolation(lx, BasisKind::gauss, 6);
  const Values down = transposed(interpolation(2, BasisKind::gll, lx), lx);
  const Values other = arrays.random(up.size());
  call_tnsr3d(arrays, "to Gauss points", lx, {up, up, up});
  call_tnsr3d(arrays, "to a coarser level", lx, {down, down, down});
  call_tnsr3d(arrays, "another matrix", lx, {other, other, other});
  call_tnsr3d(arrays, "another matrix along t", lx, {up, up, other});

  const std::size_t n = elements * cubed(lx);
  const Values r = arrays.random(n);
  const Values s = arrays.random(n / lx * 6);
  const Values d = arrays.random(n);
  void* e = arrays.with(d);
  NEKO(fdm_do_fast)(e, arrays.with(r), arrays.with(s), arrays.with(d), &lx, &elements,
                    glb_cmd_queue);
  arrays.expect("fdm", e, fdm(lx, r, s, d));
  report("fdm");

  const Values larger = arrays.random(elements * cubed(lx + 2));
  void* array = arrays.with(larger);
  NEKO(schwarz_toreg3d)(e, array, &lx, &elements, glb_cmd_queue);
  arrays.expect("toreg", e, stripped(lx, larger));
  NEKO(schwarz_toext3d)(array, e, &lx, &elements, glb_cmd_queue);
  arrays.expect("toext", array, extended(lx, stripped(lx, larger)));
  report("layers");
}

// At this size the inner layers of opposite faces are the same.
void call_extrude(Arrays& arrays, int layer, int from, bool is_within) {
  constexpr int size = 5;
  Values a = arrays.random(elements * cubed(size));
  const Values b = is_within ? a : arrays.random(a.size());
  void* array = arrays.with(a);
  const auto real = [&](double value) { return bytes_of({&value, 1}, arrays.precision); };
  NEKO(schwarz_extrude)(array, &layer, real(0.5).c_str(), is_within ? array : arrays.with(b), &from,
                        real(-3).c_str(), &size, &elements, glb_cmd_queue);
  extrude(size, a, layer, 0.5, b, from, -3);
  arrays.expect("extrude", array, a);
  report(fmt::format("{} from {}", layer, from));
}

semtune::neko::GatherTables tables_of(const Numbering& mesh) {
  semtune::neko::GatherTables tables;
  int node_number = 0;
  for (const bool pairs : {false, true}) {
    tables.first_pair = static_cast<int>(tables.points.size()) + 1;
    for (std::int64_t node = 0; node < mesh.nodes(); ++node) {
      const auto points = mesh.points_of(node);
      if (points.size() == 1 || (points.size() == 2) != pairs) continue;
      if (!pairs) {
        tables.offsets.push_back(static_cast<int>(tables.points.size()));
        tables.lengths.push_back(static_cast<int>(points.size()));
      }
      tables.nodes.insert(tables.nodes.end(), points.size(), ++node_number);
      for (const int point : points) tables.points.push_back(point + 1);
    }
  }
  return tables;
}

void call_gather_scatter(Arrays& arrays, const std::string& name, int op, int pair_offset) {
  const SharedNumbering mesh = make_test_mesh(lx, elements, TestMesh::box);
  const semtune::neko::GatherTables tables = tables_of(*mesh);
  const int m = static_cast<int>(tables.points.size());
  const int n = static_cast<int>(mesh->points());
  const int nb = static_cast<int>(tables.lengths.size());
  const int o = pair_offset < 0 ? -tables.first_pair : tables.first_pair + pair_offset;
  Values values = arrays.random(n);
  void* u = arrays.with(values);
  void* v = arrays.with(Values(m));
  const auto table = [&](const std::vector<int>& numbers) {
    return arrays.with_bytes(raw_bytes_of(numbers));
  };
  const std::array t{table(tables.nodes), table(tables.points), table(tables.lengths),
                     table(tables.offsets)};
  for (int call = 0; call < 2; ++call) {
    NEKO(gather_kernel)(v, &m, &o, t[0], u, &n, t[1], &nb, t[2], t[3], &op, glb_cmd_queue);
    NEKO(scatter_kernel)(v, &m, t[0], u, &n, t[1], &nb, t[2], t[3], glb_cmd_queue);
    for (std::int64_t node = 0; node < mesh->nodes(); ++node) {
      const std::vector<std::size_t> points(mesh->points_of(node).begin(),
                                            mesh->points_of(node).end());
      const std::valarray<std::size_t> at(points.data(), points.size());
      values[at] = op == 1 ? Values(values[at]).sum() : Values(values[at]).max();
    }
    arrays.expect(name, u, values);
  }
  report(name);
}

void call_glsc3(Arrays& arrays) {
  const int n = 1001;
  const Values a = arrays.random(n);
  const Values mult = arrays.random(n, 0.5, 1);
  void* twice = arrays.with(a);
  arrays.expect("glsc3", Values{NEKO(glsc3)(twice, arrays.with(mult), twice, &n)},
                {(a * mult * a).sum()});
  report("one sum");
}

void call_glsc3_many(Arrays& arrays, int count) {
  const int n = 1001;
  const Values w = arrays.random(n);
  const Values mult = arrays.random(n);
  std::vector<void*> vectors;
  Values wanted(count);
  for (double& sum : wanted) {
    const Values v = arrays.random(n);
    vectors.push_back(arrays.with(v));
    sum = (w * v * mult).sum();
  }
  std::string h(std::size_t{1} * count * real_bytes(arrays.precision), '\0');
  NEKO(glsc3_many)(h.data(), arrays.with(w), arrays.with_bytes(raw_bytes_of(vectors)),
                   arrays.with(mult), &count, &n, glb_cmd_queue);
  Values found(count);
  for (int k = 0; k < count; ++k) found[k] = real_at(h, k, arrays.precision);
  arrays.expect("glsc3_many", found, wanted);
  if (own_calls > 0 && latest_later_stream != glb_cmd_queue)
    throw std::runtime_error("a later version's stream was lost");
  report(fmt::format("{} sums", count));
}

}  // namespace

void call_entries(Precision precision) {
  Arrays arrays(precision);
  call_tensor_entries(arrays);
  call_extrude(arrays, 0, 2, true);
  call_extrude(arrays, 0, 0, false);
  call_extrude(arrays, 2, 0, true);
  call_extrude(arrays, 1, 0, false);
  call_gather_scatter(arrays, "sum", 1, 0);
  call_gather_scatter(arrays, "maximum", 4, 0);
  call_gather_scatter(arrays, "between ranks", 1, -1);
  call_gather_scatter(arrays, "other tables", 1, 1);
  for (const int count : {3, 65}) call_glsc3_many(arrays, count);
  call_glsc3(arrays);
}

}  // namespace mock_neko
