#include <set>

#include "support/sandbox.hpp"

namespace semtune::test {

TEST_CASE("A candidate with the code of another is not timed, and gives up its place",
          "[unsanitized]") {
  Sandbox box;
  NEEDS_STAND_IN(box, "gfx90a");
  // This makes `once` a knob that does nothing for element operators.
  box.set("HIP_ON_CPU_EDIT", "element/shape.h|__builtin_nontemporal_load(address)|*address");
  const Json row = rows_of({"tune", "--lx", "4", "--precision", "f32", "--elements", "1"}).at(0);
  const Json entry = core::parse_json(read_file(row["entry"].get<std::string>()));
  std::set<std::string> reasons_to_repeat;
  int repeats = 0;
  for (const Json& candidate : entry["candidates"]) {
    INFO(candidate.dump());
    if (candidate["outcome"] == "duplicate") {
      ++repeats;
      CHECK(candidate["samples"] == 0);
      CHECK(reasons_to_repeat.contains(candidate["reason"]));
    } else {
      CHECK(candidate["samples"] > 0);
      reasons_to_repeat.insert("the same machine code as " +
                               candidate["strategy"].get<std::string>());
    }
  }
  CHECK(repeats > 0);
  CHECK(reasons_to_repeat.size() == 32);
}

}  // namespace semtune::test
