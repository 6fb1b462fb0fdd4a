#include "tuner/job.hpp"

#include <algorithm>

#include "sem/operators.hpp"
#include "space/source.hpp"
#include "verify/plain_loops.hpp"

namespace semtune::core {

Restriction restriction_for(const Problem& problem, const Settings& settings) {
  const std::vector<Pin> pins = parse_pins(settings.strategy);
  return {.pin = pin_for(pins, problem), .reproducible = settings.reproducible == Switch::on};
}

Job::Job(int lx, Settings chosen, Log messages, std::shared_ptr<const Device> on)
    : settings(std::move(chosen)),
      log(std::move(messages)),
      problem(make_problem(lx, settings)),
      restriction(restriction_for(problem, settings)),
      device(on ? std::move(on) : open_device(settings.backend)),
      store(settings, log),
      builder(device->info(), store, log),
      key_(make_key(device->info(), problem, kernels_hash(problem.op))) {
  key_.pin = restriction.pin ? to_text(*restriction.pin) : "";
  key_.reproducible = restriction.reproducible;
}

Key Job::key(int size_class) const {
  Key key = key_;
  key.size_class = size_class;
  return key;
}

Key Job::key_like(const Key& other) const {
  Key ours = key(other.size_class);
  ours.pin = other.pin;
  ours.reproducible = other.reproducible;
  return ours;
}

void Job::watched(const std::string& kernel, const std::function<void()>& work) const {
  if (watch) watch->running(kernel);
  try {
    work();
  } catch (const Error& error) {
    if (watch && error.status() == SEMTUNE_NO_MEMORY) watch->running("");
    throw;
  }
  if (watch) watch->running("");
}

void Job::start_call() {
  call_ = Deadline();
  compiled_before_ = builder.compiled();
}

std::vector<Strategy> Job::strategies() const {
  return strategies_for(problem, target(), settings.effort, restriction);
}

Kernel Job::load(const Binary& binary, const LaunchShape& shape) const {
  return {*device, binary, shape, problem.footprints()};
}

const Sample& Job::sample() {
  if (sample_) return *sample_;
  if (problem.op.kind != Kind::element) return *(sample_ = make_vector_sample(problem));
  Problem checked = problem;
  if (!checked.op.reference) {
    const Built plain = builder.build({plain_candidate(problem, target())}).front();
    require_binary(problem, plain);
    checked.op.reference = plain_loops(*device, problem, plain.binary, plain.candidate.shape);
  }
  return *(sample_ = make_element_sample(checked));
}

}  // namespace semtune::core
