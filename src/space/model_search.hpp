// The search that learns, on plain numbers, so that it can be replayed with no device.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "model/schedule.hpp"
#include "space/forest.hpp"
#include "space/knob_effects.hpp"

namespace semtune::core {

// Describes the points that a search may try.
struct Lattice {
  std::vector<std::vector<int>> values;  // of each knob
  // Gives nothing for a point that is not allowed.
  std::function<std::optional<BlockShape>(const Point&)> shape_of;
  std::vector<Point> sample;  // all the points of a small space, and of a large one a fair share
};

// Tries a few points blind. From then on it fits a forest to the ranks of the times, and takes the
// point that promises most, from the neighbours of the best ones or from all over the space. Some
// of the points are the best one with the changes that the knobs' effects suggest.
class ModelSearch {
 public:
  ModelSearch(Lattice lattice, unsigned seed);

  // Gives a point that has been neither given nor observed, if one is left. It does not wait for
  // earlier ones to be observed.
  std::optional<Point> next();
  // Keeps `next` from giving a point that the caller tries of its own accord.
  void take(const Point& point);
  // A point that has failed has no time.
  void observe(const Point& point, std::optional<double> time);

 private:
  // Holds what is known of a point that is allowed.
  struct Site {
    Point point;
    Features features;
    double prior = 0;  // from 0 to 1; high for shapes that tend to suit GPUs
    bool is_taken = false;
    double time = 0;
    std::optional<std::vector<Site*>> neighbours;
  };

  Site* site_at(const Point& point);
  const std::vector<Site*>& neighbours_of(Site& site);
  std::vector<Site*> draw(std::size_t count);
  std::vector<Site*> near_the_best();
  Site* blind_choice();
  Site* guided_choice();
  Site* choice_by_effects();

  Lattice lattice_;
  Random random_;
  std::map<Point, std::optional<Site>> sites_;
  std::vector<Site*> untaken_;   // of the sample
  std::vector<Site*> observed_;  // the fastest first
  std::vector<Site*> taken_;
  std::optional<Forest> forest_;
  std::size_t fitted_to_ = 0;
};

}  // namespace semtune::core
