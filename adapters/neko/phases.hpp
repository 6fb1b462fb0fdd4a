// Shows where the time of a step goes, at the log level `info`.
#pragma once

#include <chrono>
#include <map>
#include <semtune/semtune.hpp>
#include <string_view>
#include <vector>

namespace semtune::neko {

// Times one step in seventeen, with a wait for the device around each phase. The other steps run
// undisturbed. One thread uses it at a time.
class Phases {
 public:
  Phases(Device device, Options options);

  // This is called once in each step, always at the same place.
  void start_step(void* stream);

  // A phase does not count the time of those within it.
  void enter(std::string_view name, void* stream);
  void leave(void* stream);

  void count_bytes(double bytes);
  void count_launch(const Plan& plan, std::int64_t count);

  void report() const;

 private:
  struct Totals {
    double seconds = 0;
    double bytes = 0;
  };

  [[nodiscard]] bool is_timing() const { return !open_.empty(); }
  void charge_open_phase(void* stream);

  Device device_;
  Options options_;
  bool is_wanted_;
  std::int64_t steps_ = 0;
  int timed_steps_ = 0;
  double ceiling_ = 0;  // in bytes per second
  std::vector<std::string_view> open_;
  std::chrono::steady_clock::time_point since_;
  std::map<std::string_view, Totals> of_this_step_;
  std::map<std::string_view, Totals> totals_;
  std::map<const Plan*, double> bytes_per_element_;
};

}  // namespace semtune::neko
