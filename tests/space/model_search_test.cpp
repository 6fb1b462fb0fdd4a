#include "space/model_search.hpp"

#include <cmath>
#include <set>

#include "support/catch.hpp"

namespace semtune::core {
namespace {

// Six knobs of eight values, whose sample lacks the best point. A quarter of the points are
// refused.
Lattice bowl() {
  Lattice lattice{.values = std::vector(6, std::vector{0, 1, 2, 3, 4, 5, 6, 7}),
                  .shape_of = [](const Point& point) {
                    return (point[0] + point[1]) % 4 != 0 ? std::optional(BlockShape{})
                                                          : std::nullopt;
                  }};
  Random random(7);
  for (int n = 0; n < 500; ++n) {
    Point& point = lattice.sample.emplace_back(6);
    for (int& value : point) value = static_cast<int>(random.below(8));
  }
  return lattice;
}

std::optional<double> time_in_bowl(const Point& point) {
  if (point[5] == 7) return std::nullopt;
  double time = 1;
  for (std::size_t n = 0; n < point.size(); ++n)
    time += std::abs(point[n] - static_cast<double>(n));
  return time;
}

}  // namespace

TEST_CASE("The model finds the best of 200,000 points in 200 evaluations, and repeats none") {
  ModelSearch search(bowl(), GENERATE(1, 2, 3));
  std::set<Point> tried;
  for (int n = 0; n < 200 && !tried.contains({0, 1, 2, 3, 4, 5}); ++n) {
    const Point point = search.next().value_or(Point(6));
    REQUIRE((point[0] + point[1]) % 4 != 0);
    REQUIRE(tried.insert(point).second);
    search.observe(point, time_in_bowl(point));
  }
  CHECK(tried.contains({0, 1, 2, 3, 4, 5}));
}

TEST_CASE("The model gives each point of a small space once, though none is observed or right") {
  Lattice lattice{.values = {{1, 2, 3, 4, 5}, {0, 1, 2, 3}},
                  .shape_of = [](const Point&) { return BlockShape{}; }};
  for (int n = 0; n < 20; ++n) lattice.sample.push_back({1 + n / 4, n % 4});
  const bool observes = GENERATE(false, true);
  ModelSearch search(lattice, 1);
  search.take({1, 0});
  std::multiset<Point> given{{1, 0}};
  while (const std::optional<Point> point = search.next()) {
    given.insert(*point);
    if (observes) search.observe(*point, std::nullopt);
  }
  CHECK(given == std::multiset<Point>(lattice.sample.begin(), lattice.sample.end()));
}

}  // namespace semtune::core
