#include "fuzz/parsers.hpp"

#include <set>

#include "api/boundary.hpp"
#include "cache/binary_file.hpp"
#include "kinds/raw/description.hpp"
#include "neko/case_file/neko_case.hpp"
#include "request_file/request_file.hpp"
#include "space/searcher.hpp"
#include "support/quantities.hpp"
#include "tuner/export.hpp"

namespace semtune::test {
namespace {

using namespace core;

void expect(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

// Any other exception would reach the caller as an internal error.
template <class Parse>
auto attempt(const Parse& parse) -> std::optional<decltype(parse())> try {
  return parse();
} catch (const core::Error&) {
  return std::nullopt;
} catch (const semtune::Error&) {
  return std::nullopt;
}

bool accepts_pins(std::string_view bytes) {
  const auto pins = attempt([&] { return parse_pins(bytes); });
  for (const Pin& pin : pins.value_or(std::vector<Pin>{})) {
    expect(parse_pins(to_text(pin)).at(0).completed() == pin.completed(), "a pin reads back");
    const bool element = group_of(pin.fixed.family) == group_of("any");
    const auto problem = make_problem(element ? 24 : 0, {.op = element ? "ax_stress" : "dot"});
    const auto shape =
        attempt([&] { return Space(*problem, target_named("gfx90a")).schedule(pin.completed()); });
    expect(!shape || (shape->threads >= 1 && shape->threads <= 1024 && shape->shared_bytes >= 0),
           "a pin that is legal fits");
  }
  return pins.has_value();
}

bool accepts_quantity(std::string_view bytes) {
  const auto size = attempt([&] { return parse_bytes(bytes); });
  const auto time = attempt([&] { return parse_seconds(bytes); });
  expect(size.value_or(0) >= 0 && time.value_or(0) >= 0, "a limit is not negative");
  return size || time;
}

bool accepts_entry(std::string_view bytes) {
  const auto entry = attempt([&] { return parse_entry(bytes); });
  if (!entry) return false;
  expect(entry_text(parse_entry(entry_text(*entry))) == entry_text(*entry), "an entry reads back");
  expect(std::ranges::count(entry_path(entry->key, entry->effort(), entry->format), '/') == 2,
         "an entry stays in its folder");
  return true;
}

// Sealed here, since a checksum would stop nearly everything.
bool accepts_plan(std::string_view bytes) {
  attempt([&] { return parse_exported(bytes); });
  const auto plan =
      attempt([&] { return parse_exported(sealed("semtune-plan", std::string(bytes))); });
  expect(!plan || parse_exported(export_decision(*plan)).binary.code == plan->binary.code,
         "a plan reads back");
  return plan.has_value();
}

bool accepts_case(std::string_view bytes) {
  const auto quiet = semtune::Options().log(semtune::LogLevel::off);
  const auto needs = attempt([&] { return neko::kernels_of_case(bytes, quiet); });
  // Most inputs ask for the same kernels again.
  static std::set<neko::Kernel> tried;
  for (const neko::Kernel& need : needs.value_or(std::vector<neko::Kernel>{})) {
    if (!tried.insert(need).second) continue;
    const auto problem = attempt([&] {
      const neko::Request request = neko::request_for(need, quiet);
      return make_problem(request.lx, options_of(request.options.get()).resolve().problem);
    });
    expect(problem.has_value(), "a case needs real problems");
  }
  return needs.has_value();
}

bool accepts_request(std::string_view bytes) {
  const auto request = attempt([&] { return parse_request(bytes, "/nonexistent"); });
  expect(!request ||
             attempt([&] { return make_problem(request->lx, request->options.resolve().problem); }),
         "a request is for a real problem");
  return request.has_value();
}

bool accepts_kernel(std::string_view bytes) {
  const auto kernel = attempt(
      [&] { return read_kernel(JsonField(parse_json_with_comments(bytes)), "/nonexistent"); });
  if (!kernel) return false;
  expect(read_kernel(JsonField(kernel->json), "").json == kernel->json, "a description reads back");
  ProblemSpec spec{.own = {.kernel = std::make_shared<const KernelDescription>(*kernel)}};
  for (const std::string& size : kernel->sizes) spec.sizes[size] = 100;
  attempt([&] {
    const auto problem = make_problem(0, spec);
    const Space space(*problem, target_named("gfx90a"));
    const Strategy strategy = space.untimed_strategy();
    expect(parse_strategy(to_text(strategy), problem->own_family()) == strategy,
           "a strategy reads back");
    return space.candidate(strategy);
  });
  return true;
}

}  // namespace

const std::array<Parser, 7> parsers{{{"pins", accepts_pins},
                                     {"quantity", accepts_quantity},
                                     {"entry", accepts_entry},
                                     {"plan", accepts_plan},
                                     {"case", accepts_case},
                                     {"request", accepts_request},
                                     {"kernel", accepts_kernel}}};

}  // namespace semtune::test
