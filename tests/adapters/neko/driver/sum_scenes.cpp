#include "adapters/neko/driver/scenes.hpp"

namespace mock_neko {
namespace {

constexpr int length = 1001;

// Holds random vectors, and their list on the device.
struct Vectors {
  explicit Vectors(int count) {
    // At this size they are nearly of norm 1 over both ranks, as those of a projection are.
    for (int k = 0; k < count; ++k)
      addresses.push_back(arrays().with(values.emplace_back(arrays().random(length, -0.04, 0.04))));
    list = arrays().with_bytes(raw_bytes_of(addresses));
  }

  std::vector<Values> values;
  std::vector<void*> addresses;
  void* list;
};

Values of_all_ranks(const Values& w, const std::vector<Values>& vectors) {
  return static_cast<double>(state.ranks) * products(w, vectors);
}

// A rank that called MPI more or less often than Neko does would hang those that run Neko's own.
void report_sums(const std::string& name, int nekos_calls_of_mpi) {
  const int calls = std::exchange(state.sums_over_ranks, 0);
  require(state.own_calls > 0 || state.ranks == 1 || calls == nekos_calls_of_mpi,
          name + " calls MPI otherwise");
  report(name);
}

void require_stream(void* stream) {
  require(
      state.own_calls > 0 || (arrays().latest_launch_was_on(stream) &&
                              state.stream_of_latest_sum == (state.ranks > 1 ? stream : nullptr)),
      "a sum did not take the stream that it was given");
}

void call_glsc3() {
  const Values a = arrays().random(length);
  const Values mult = arrays().random(length, 0.5, 1);
  void* twice = arrays().with(a);
  void* stream = arrays().second_stream();
  arrays().expect("glsc3",
                  Values{call("glsc3", {twice, arrays().with(mult), twice, &length, stream})},
                  of_all_ranks(a * mult, {a}));
  require_stream(stream);
  report_sums("one sum", 1);
}

void call_glsc3_many(int count) {
  const Values w = arrays().random(length);
  const Values mult = arrays().random(length);
  const Vectors v(count);
  std::string h = arrays().bytes(Values(count));
  void* stream = arrays().second_stream();
  call("glsc3_many",
       {h.data(), arrays().with(w), v.list, arrays().with(mult), &count, &length, stream});
  arrays().expect("glsc3_many", arrays().on_host(h.data(), count),
                  of_all_ranks(w * mult, v.values));
  require_stream(stream);
  report_sums(fmt::format("{} sums", count), 1);
}

// The vectors are not orthogonal, so the second round changes the results too.
void project(Values& b, Values& x, const Vectors& solutions, const Vectors& sides,
             const Values& mult, int used, double sign) {
  for (int round = 0; round < 2; ++round) {
    const Values alpha = of_all_ranks(b * mult, solutions.values);
    for (int k = 0; k < used; ++k) {
      b -= alpha[k] * sides.values[k];
      x += sign * alpha[k] * solutions.values[k];
    }
  }
}

void call_project_on(int count) {
  const Vectors solutions(count);
  const Vectors sides(count);
  const Values mult = arrays().random(length, 0.5, 1);
  Values b = arrays().random(length);
  void* b_d = arrays().with(b);
  void* x_d = arrays().with(b);
  call("project_on", {arrays().with(Values(count)), b_d, solutions.list, sides.list,
                      arrays().with(mult), x_d, &count, &length});
  Values x(length);
  project(b, x, solutions, sides, mult, count, 1);
  arrays().expect("project_on's b", b_d, b);
  arrays().expect("project_on's x", x_d, x);
  report_sums(fmt::format("on {}", count), 2);
}

void call_project_ortho(int count) {
  const Vectors solutions(count);
  const Vectors sides(count);
  const Values mult = arrays().random(length, 0.5, 1);
  Values x = solutions.values.back();
  // This makes the square of the norm positive.
  Values b = x + 0.5 * sides.values.back();
  arrays().write(sides.addresses.back(), b);
  std::string norm = arrays().bytes({0});
  call("project_ortho",
       {arrays().with(Values(count)), sides.addresses.back(), solutions.list, sides.list,
        arrays().with(mult), solutions.addresses.back(), &count, &length, norm.data()});
  arrays().expect("the norm", arrays().on_host(norm.data(), 1),
                  std::sqrt(of_all_ranks(b * mult, {x})));
  project(b, x, solutions, sides, mult, count - 1, -1);
  arrays().expect("project_ortho's b", sides.addresses.back(), b);
  arrays().expect("project_ortho's x", solutions.addresses.back(), x);
  report_sums(fmt::format("ortho {}", count), 2);
}

}  // namespace

// With its first sum every rank asks Neko whether it adds over ranks, whoever then serves that sum.
// If Neko does not, the adapter has no more use for its function.
void call_sums(const Words& arguments) {
  if (!arguments.empty()) state.ranks = std::stoi(arguments.front());
  const int one = 1;
  const Vectors first(one);
  void* vector = first.addresses.front();
  std::string h = arrays().bytes(Values(one));
  call("glsc3_many", {h.data(), vector, first.list, vector, &one, &length, glb_cmd_queue});
  state.own_calls = state.sums_over_ranks = 0;
  state.stream_of_latest_sum = nullptr;

  call_glsc3();
  for (const int count : {3, 65}) call_glsc3_many(count);
  for (const int count : {3, 65}) call_project_on(count);
  for (const int count : {1, 3}) call_project_ortho(count);
}

}  // namespace mock_neko
