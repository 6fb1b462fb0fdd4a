// The sizes are those of the stand-in case, so that both need the same kernels.
#include "adapters/neko/driver/scenes.hpp"

namespace mock_neko {
namespace {

constexpr int nodes = 4;
constexpr int elements = Mesh::elements;

void call_tnsr3d(const std::string& name, const std::array<Values, 3>& matrices) {
  const int to = static_cast<int>(matrices[0].size()) / nodes;
  const Values u = arrays().random(elements * cubed(nodes));
  void* v = arrays().with(arrays().random(elements * cubed(to)));
  call("tnsr3d", {v, &to, arrays().with(u), &nodes, arrays().with(matrices[0]),
                  arrays().with(transposed(matrices[1], to)),
                  arrays().with(transposed(matrices[2], to)), &elements});
  arrays().expect(name, v, tensor_product(matrices, to, u));
  report(name);
}

void call_smoothers_entries() {
  constexpr int lx = nodes + 2;
  void* stream = arrays().second_stream();
  const std::size_t n = elements * cubed(lx);
  const Values r = arrays().random(n);
  const Values s = arrays().random(n / lx * 6);
  const Values d = arrays().random(n);
  void* e = arrays().with(d);
  call("fdm_do_fast",
       {e, arrays().with(r), arrays().with(s), arrays().with(d), &lx, &elements, stream});
  arrays().device->synchronize(stream);
  arrays().expect("fdm", e, fdm(lx, r, s, d));
  require(state.own_calls > 0 || arrays().latest_launch_was_on(stream), "fdm took another stream");
  report("fdm");

  void* larger = arrays().with(r);
  call("schwarz_toreg3d", {e, larger, &nodes, &elements, glb_cmd_queue});
  arrays().expect("toreg", e, stripped(nodes, r));
  call("schwarz_toext3d", {larger, e, &nodes, &elements, glb_cmd_queue});
  arrays().expect("toext", larger, extended(nodes, stripped(nodes, r)));
  report("layers");
}

// At this size the inner layers of opposite faces are the same.
void call_extrude(int layer, int from, bool is_within) {
  constexpr int size = 5;
  Values a = arrays().random(elements * cubed(size));
  const Values b = is_within ? a : arrays().random(a.size());
  void* array = arrays().with(a);
  call("schwarz_extrude",
       {array, &layer, arrays().bytes({0.5}).c_str(), is_within ? array : arrays().with(b), &from,
        arrays().bytes({-3}).c_str(), &size, &elements, glb_cmd_queue});
  extrude(size, a, layer, 0.5, b, from, -3);
  arrays().expect("extrude", array, a);
  report(fmt::format("{} from {}", layer, from));
}

// Takes Neko's four calls in its order, and between them does the exchange with the other rank.
void call_join(const std::string& name, const Mesh& mesh, const Tables& own, const Tables& shared,
               int op) {
  const int n = static_cast<int>(mesh.size);
  const Values values = arrays().random(n);
  void* u = arrays().with(values);
  const auto gather = [&](const Tables& t, void* buffer, int first_face_point) {
    call("gather_kernel", {buffer, &t.listed, &first_face_point, t.nodes, u, &n, t.points,
                           &t.groups, t.lengths, t.offsets, &op, glb_cmd_queue});
  };
  const auto scatter = [&](const Tables& t, void* buffer) {
    call("scatter_kernel", {buffer, &t.listed, t.nodes, u, &n, t.points, &t.groups, t.lengths,
                            t.offsets, glb_cmd_queue});
  };
  const std::vector<std::size_t> firsts = mesh.shared_nodes();
  const auto at_shared_nodes = [&](const Values& all) -> Values {
    return all[std::valarray(firsts.data(), firsts.size())];
  };

  Values wanted = mesh.joined_within_rank(values, op);
  void* exchanged = arrays().with(Values(shared.listed));
  gather(shared, exchanged, -shared.first_face_point);
  arrays().expect(name + " for other ranks", exchanged, at_shared_nodes(wanted));
  report(name + " out");

  void* gathered = arrays().with(Values(own.listed));
  gather(own, gathered, own.first_face_point);
  scatter(own, gathered);
  report(name);

  const Values received = mesh.joined_within_rank(arrays().random(n), op);
  arrays().write(exchanged, at_shared_nodes(received));
  scatter(shared, exchanged);
  wanted[mesh.off_ceiling == 0.0] = received[mesh.off_ceiling == 0.0];
  arrays().expect(name, u, wanted);
  report(name + " in");
}

}  // namespace

void call_tensor_entries(const Words& /*arguments*/) {
  const Values up = interpolation(nodes, PointRule::gauss, 6);
  const Values down = transposed(interpolation(3, PointRule::gll, nodes), nodes);
  const Values other = arrays().random(up.size());
  call_tnsr3d("to Gauss points", {up, up, up});
  call_tnsr3d("to a coarser level", {down, down, down});
  call_tnsr3d("another matrix", {other, other, other});
  call_tnsr3d("another matrix along t", {up, up, other});
  call_smoothers_entries();
  call_extrude(0, 2, true);
  call_extrude(0, 0, false);
  call_extrude(2, 0, true);
  call_extrude(1, 0, false);
}

void call_gather_scatter(const Words& /*arguments*/) {
  const Mesh mesh(nodes);
  const Tables own = mesh.tables(false);
  const Tables shared = mesh.tables(true);
  call_join("sum", mesh, own, shared, sum);
  call_join("minimum", mesh, own, shared, minimum);
  call_join("maximum", mesh, own, shared, maximum);
  call_join("product", mesh, own, shared, product);

  std::array others{mesh.tables(false), mesh.tables(true)};
  for (Tables& tables : others) ++tables.first_face_point;
  call_join("other tables", mesh, others[0], others[1], sum);
}

}  // namespace mock_neko
