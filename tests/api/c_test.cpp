#include <thread>

#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

void refused(semtune_status status, const std::string& words) {
  CHECK(status == SEMTUNE_BAD_ARGUMENT);
  CHECK_THAT(semtune_last_error(), CONTAINS(words));
}

}  // namespace

TEST_CASE("Bad arguments to tune_or_load change nothing") {
  const Sandbox box;
  semtune_plan* plan = nullptr;
  refused(semtune_tune_or_load(1, nullptr, &plan), "lx is 1, but must be from 2 to 24");
  refused(semtune_tune_or_load(25, nullptr, &plan), "lx is 25");
  refused(semtune_tune_or_load(8, nullptr, nullptr), "plan is null");
  refused(semtune_tune_or_load(8, Options().basis(basis_data(Basis::gll, 4)).get(), &plan),
          "the basis that was set has 4 points");
  CHECK(plan == nullptr);
  CHECK_FALSE(fs::exists(box.cache()));
}

TEST_CASE("A refused option leaves the earlier value") {
  const Sandbox box;
  const Options options = options_of({{"precision", "f32"}, {"mode", "no-tune"}});
  refused(semtune_options_set(options.get(), "precision", "f16"), "not one of f64, f32");
  refused(semtune_options_set(options.get(), "operator", "ax"), "the operators are ax_helm");
  refused(semtune_options_set(options.get(), nullptr, "f64"), "name is null");
  refused(semtune_options_set(options.get(), "precision", nullptr), "value is null");
  refused(semtune_options_set(nullptr, "precision", "f64"), "options is null");
  refused(semtune_options_create(nullptr), "options is null");
  const std::array<double, 4> numbers{1, 2, NAN, 4};
  refused(semtune_options_set_basis(options.get(), 2, numbers.data(), numbers.data(), nullptr),
          "not finite");
  CHECK(semtune_options_set(options.get(), "strategy", "fast") == SEMTUNE_BAD_PIN);
  CHECK(tune_or_load(2, options).precision() == Precision::f32);
}

TEST_EVERYWHERE("Bad arguments to apply change nothing", bad_apply) {
  const Plan plan = tune_or_load(2, Options().mode(Mode::no_tune));
  Array<double> w(plan, 16, 7.0);
  const Array<double> x(plan, 16, 1.0);
  void* output = w.data();
  std::vector<const void*> inputs(8, x.data());
  const auto apply = [&](std::int64_t elements, int n_outputs = 1, int n_inputs = 8) {
    return semtune_apply(plan.get(), elements, &output, n_outputs, inputs.data(), n_inputs,
                         nullptr);
  };
  refused(apply(-1), "the element count is -1");
  refused(apply(INT64_MAX), "the element count is");
  refused(apply(1, 2), "the number of outputs is 2, but ax_helm takes 1: w");
  refused(apply(1, 1, 7), "takes 8: u, h1, g11, g22, g33, g12, g13, g23");
  refused(semtune_apply(nullptr, 1, &output, 1, inputs.data(), 8, nullptr), "plan is null");
  refused(semtune_apply(plan.get(), 1, &output, 1, nullptr, 8, nullptr), "inputs is null");
  inputs[1] = w.data() + 8;
  refused(apply(2), "the output w overlaps h1");
  inputs[1] = reinterpret_cast<const char*>(x.data()) + 4;
  refused(apply(1), "h1 is not aligned");
  inputs[1] = nullptr;
  refused(apply(1), "the array h1 is null");
  CHECK(apply(0) == SEMTUNE_SUCCESS);
  CHECK(w.to_host() == std::vector(16, 7.0));
}

TEST_CASE("The last error belongs to its thread", "[threads]") {
  refused(semtune_get_basis("chebyshev", 4, nullptr, nullptr, nullptr), "gll, gauss");
  std::string theirs = "unread";
  std::jthread([&] { theirs = semtune_last_error(); }).join();
  CHECK(theirs.empty());
}

TEST_CASE("Null handles are harmless") {
  semtune_plan_destroy(nullptr);
  semtune_options_destroy(nullptr);
  CHECK(semtune_plan_json(nullptr) == nullptr);
  CHECK(semtune_plan_backend(nullptr) == nullptr);
  CHECK(semtune_plan_workspace_bytes(nullptr) == 0);
  refused(semtune_synchronize(nullptr, nullptr), "plan is null");
  semtune_device_destroy(nullptr);
  CHECK(semtune_device_backend(nullptr) == nullptr);
  CHECK(semtune_device_wave_size(nullptr) == 0);
  CHECK(semtune_device_allocation_id(nullptr, nullptr) == 0);
  refused(semtune_device_synchronize(nullptr, nullptr), "device is null");
}

TEST_CASE("An option's value comes from the caller, the environment or the default") {
  Sandbox box;
  box.set("SEMTUNE_MODE", " Load-Only");
  box.set("SEMTUNE_LOG", "info");
  box.set("SEMTUNE_EFFORT", "heroic");
  const Options options = options_of({{"log", "no"}, {"elements", "1e3"}, {"element_list", "yes"}});
  for (const auto& [name, value] : Named{{"mode", "load-only"},
                                         {"log", "off"},
                                         {"elements", "1000"},
                                         {"element_list", "on"},
                                         {"precision", "f64"},
                                         {"quadrature", "gauss"},
                                         {"strategy", "none"},
                                         {"lxd", "none"},
                                         {"memory_limit", "25165824"}})
    CHECK(options.value(name) == value);

  std::array<char, 9> room{};
  const auto get = [&](const Options& from, const char* name) {
    return semtune_options_get(from.get(), name, room.data(), room.size(), nullptr);
  };
  refused(get(options, "mode"), "needs 10 bytes, but there is room for 9");
  refused(get(options, "effort"), "SEMTUNE_EFFORT: 'heroic'");
  refused(get(options, "speed"), "unknown option 'speed'");
  refused(get(options, nullptr), "name is null");
  refused(get(Options().basis(basis_data(Basis::gll, 2)), "basis"), "the caller's own");
  CHECK(room.front() == '\0');
}

TEST_CASE("Every option takes its own value back") {
  Sandbox box;
  box.set("SEMTUNE_NOISE_LIMIT", "");
  const Named unusual{{"elements", "7"},      {"strategy", "kstep,eb=2"},
                      {"cache_dir", "none"},  {"cache_path", "/a:/b"},
                      {"time_limit", "0.25"}, {"noise_limit", "107%"},
                      {"record", "/c"},       {"lxd", "5"},
                      {"cluster", "4"},       {"basis", "gauss"}};
  for (const auto& [name, value] : unusual) CHECK(options_of(unusual).value(name) == value);
  Options reset = options_of(unusual);
  for (const core::Option& option : core::option_table()) {
    const std::string usual = Options().value(option.name);
    CHECK(reset.set(option.name, usual).value(option.name) == usual);
  }
}

TEST_CASE("Another library's messages go the way of semtune's own") {
  const Sandbox box;
  for (const char* level : {"off", "warn", "info"}) {
    for (const LogLevel sent : {LogLevel::warn, LogLevel::warn, LogLevel::info, LogLevel::debug}) {
      log(options_of({{"log", level}}), sent,
          fmt::format("{} at {}", sent == LogLevel::warn ? "a warning" : "news", level));
    }
  }
  CHECK(box.messages() == Words{"a warning at warn", "a warning at info", "news at info"});
  refused(semtune_log(nullptr, 0, "text"), "level is 0");
  refused(semtune_log(nullptr, SEMTUNE_LOG_WARN, nullptr), "message is null");
}

TEST_CASE("An interpolation takes a polynomial from one basis to another") {
  const std::vector<double> matrix = interpolation_matrix(Basis::gll, 3, Basis::gauss, 2);
  REQUIRE(matrix.size() == 6);
  // The nodes -1, 0 and 1 give x + x*x the values 0, 0 and 2.
  CHECK(std::abs(2 * matrix[4] - (1.0 / 3 - std::sqrt(1.0 / 3))) < 1e-15);
  CHECK(std::abs(2 * matrix[5] - (1.0 / 3 + std::sqrt(1.0 / 3))) < 1e-15);
  refused(semtune_get_interpolation("gll", 3, "gll", 25, nullptr), "lxd is 25");
  refused(semtune_get_interpolation("even", 3, "gll", 2, nullptr), "not one of gll, gauss");
  refused(semtune_get_interpolation("gll", 3, nullptr, 2, nullptr), "to is null");
}

TEST_EVERYWHERE("A device fills and copies memory that outlives its handle", device_memory) {
  const std::shared_ptr<void> pinned = Device().allocate(4, Place::host);
  const Device device;
  const std::shared_ptr<void> memory = device.allocate(8);
  auto* const bytes = static_cast<char*>(memory.get());
  device.fill(bytes, 'a', 4);
  device.copy(bytes + 1, "bc", 2, Direction::to_device);
  device.copy(bytes + 4, bytes, 4, Direction::within_device);
  device.copy(pinned.get(), bytes + 4, 4, Direction::to_host);
  device.synchronize();
  CHECK(std::string_view(static_cast<char*>(pinned.get()), 4) == "abca");
  CHECK(device.allocate(0, Place::host) == nullptr);
  if (device.backend() == Backend::cpu) return;
  CHECK(device.wave_size() % 32 == 0);
  CHECK(device.allocation_id(bytes) != 0);
  CHECK(device.allocation_id(bytes) != device.allocation_id(device.allocate(8).get()));
}

TEST_CASE("Bad arguments to a device say why") {
  const Sandbox box;
  const Device device;
  const std::shared_ptr<void> memory = device.allocate(8);
  auto* const bytes = static_cast<char*>(memory.get());
  void* none = nullptr;
  refused(semtune_device_open(nullptr, nullptr), "device is null");
  refused(semtune_device_allocate(device.get(), 8, 2, &none), "place is 2");
  refused(semtune_device_allocate(device.get(), 8, SEMTUNE_ON_HOST, nullptr), "memory is null");
  CHECK(semtune_device_allocate(device.get(), SIZE_MAX, SEMTUNE_ON_HOST, &none) ==
        SEMTUNE_NO_MEMORY);
  const auto copy = [&](void* to, std::size_t count, int direction) {
    return semtune_device_copy(device.get(), to, bytes, count, direction, nullptr);
  };
  refused(copy(bytes + 4, 4, 3), "direction is 3");
  refused(copy(nullptr, 4, SEMTUNE_TO_HOST), "the destination is null");
  refused(copy(bytes + 3, 4, SEMTUNE_WITHIN_DEVICE), "overlap");
  refused(copy(bytes + 5, 4, SEMTUNE_WITHIN_DEVICE), "a copy of 4 bytes would pass the end");
  refused(semtune_device_fill(device.get(), bytes, 256, 1, nullptr), "byte is 256");
  refused(semtune_device_fill(device.get(), bytes, 0, 9, nullptr), "a fill of 9 bytes");
}

TEST_CASE("The wrapper refuses arrays of the other precision") {
  const Sandbox box;
  const Plan plan = tune_or_load(2, Options().mode(Mode::no_tune));
  Array<double> w(plan, 8);
  const Array<double> x(plan, 8);
  const Array<float> f(plan, 16);
  check_fails(SEMTUNE_BAD_ARGUMENT, "input 2 holds float, but the plan takes double",
              [&] { plan.apply(1, {w}, {x, x, f, x, x, x, x, x}); });
  check_fails(SEMTUNE_NO_MEMORY, "cannot allocate", [&] {
    void* memory = nullptr;
    detail::check(semtune_allocate(plan.get(), SIZE_MAX, &memory));
  });
}

TAGGED_TEST_EVERYWHERE("Threads may tune and apply at once, on any element count", threads,
                       "[threads]") {
  constexpr std::size_t count = 4;
  constexpr std::size_t points = std::size_t{40} * 27;
  std::vector<double> field(points);
  for (std::size_t q = 0; q < points; ++q) field[q] = std::sin(q);
  std::vector<std::vector<double>> results(count);
  {
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (std::size_t n = 0; n < count; ++n) {
      threads.emplace_back([&, n] {
        const Plan plan = tune_or_load(3, Options().mode(Mode::no_tune));
        const Array<double> u(plan, field);
        Array<double> w(plan, points, 7.0);
        for (int turn = 0; turn < 20; ++turn) plan.apply(1 + 13 * n, {w}, {u, u, u, u, u, u, u, u});
        results[n] = w.to_host();
      });
    }
  }
  for (std::size_t n = 0; n < count; ++n) {
    std::vector<double> expected = results.back();
    std::fill(expected.begin() + (1 + 13 * n) * 27, expected.end(), 7.0);
    CHECK(results[n] == expected);
  }
  CHECK(std::ranges::count(results.back(), 7.0) == 0);
}

TEST_CASE("An interrupt stops a tuning wherever it comes, and the next call goes on") {
  const Sandbox box;
  int questions_left = 0;
  const Options options =
      Options()
          .op("scal")
          .elements(1)
          .effort(Effort::quick)
          .interrupt([](void* left) { return --*static_cast<int*>(left) < 0 ? 1 : 0; },
                     &questions_left);
  for (const int questions : {0, 3, 8}) {
    questions_left = questions;
    check_fails(SEMTUNE_INTERRUPTED, "interrupted", [&] { tune_or_load(0, Options(options)); });
    CHECK(files_in(box.cache(), ".json").empty());
    CHECK(files_in(box.cache(), ".lock").empty());
  }
  CHECK(json_of(tune_or_load(0, Options(options).interrupt(nullptr)))["source"] == "tuned");
}

}  // namespace semtune::test
