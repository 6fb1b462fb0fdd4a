#include "neko/check.hpp"

#include <cmath>
#include <limits>

#include "model/reals.hpp"
#include "support/random.hpp"

namespace semtune::neko {
namespace {

using namespace core;

// It is far above rounding, since Neko finds its matrices to fewer digits than they hold.
double disturbance(Precision precision) { return precision == Precision::f64 ? 0x1p-30 : 0x1p-10; }

}  // namespace

Check::Check(const Device& device, Precision precision, Touched touched, void* stream)
    : device_(&device),
      precision_(precision),
      touched_(std::move(touched)),
      stream_(stream),
      outputs_before_(read(touched_.outputs)),
      fields_before_(read(touched_.fields)) {}

Check::Contents Check::read(const std::vector<Region>& regions) const {
  Contents contents;
  for (const Region& region : regions) {
    std::string& bytes = contents.emplace_back(region.values * real_bytes(precision_), '\0');
    if (region.on_host) {
      std::memcpy(bytes.data(), region.data, bytes.size());
    } else {
      device_->copy(bytes.data(), region.data, bytes.size(), Direction::to_host, stream_);
      device_->synchronize(stream_);
    }
  }
  return contents;
}

void Check::write(const std::vector<Region>& regions, const Contents& contents) const {
  for (std::size_t n = 0; n < regions.size(); ++n) {
    void* data = const_cast<void*>(regions[n].data);
    if (regions[n].on_host) {
      std::memcpy(data, contents[n].data(), contents[n].size());
    } else {
      device_->copy(data, contents[n].data(), contents[n].size(), Direction::to_device, stream_);
    }
  }
  device_->synchronize(stream_);
}

Check::Contents Check::disturbed(const Contents& fields) const {
  Random random(1);
  Contents contents;
  for (const std::string& field : fields) {
    std::vector<double> values(field.size() / real_bytes(precision_));
    for (std::size_t n = 0; n < values.size(); ++n)
      values[n] =
          real_at(field, n, precision_) * (1 + disturbance(precision_) * random.between(-1, 1));
    contents.push_back(bytes_of(values, precision_));
  }
  return contents;
}

bool Check::needs_nekos_result() {
  if (runs_ > 0) {
    nekos_results_.push_back(read(touched_.outputs));
    write(touched_.outputs, outputs_before_);
    write(touched_.fields, runs_ == 1 ? disturbed(fields_before_) : fields_before_);
  }
  return runs_++ < 2;
}

Difference Check::compare() const {
  const Contents ours = read(touched_.outputs);
  double largest = 0;
  double caused = 0;
  double found = 0;
  for (std::size_t array = 0; array < ours.size(); ++array) {
    for (std::int64_t n = 0; n < touched_.outputs[array].values; ++n) {
      const double nekos = real_at(nekos_results_[0][array], n, precision_);
      const double value = real_at(ours[array], n, precision_);
      if (!std::isfinite(nekos) || !std::isfinite(value)) {
        if (std::isfinite(nekos) == std::isfinite(value)) continue;
        return {.found = std::numeric_limits<double>::infinity(), .is_too_large = true};
      }
      largest = std::max({largest, std::abs(nekos), std::abs(value)});
      caused = std::max(caused, std::abs(real_at(nekos_results_[1][array], n, precision_) - nekos));
      found = std::max(found, std::abs(value - nekos));
    }
  }
  // The results cannot be known more closely than the fields' change allows.
  const double scale = std::max(largest, caused / disturbance(precision_));
  return {.found = found == 0 ? 0 : found / scale,
          .is_too_large = found > disturbance(precision_) * scale};
}

}  // namespace semtune::neko
