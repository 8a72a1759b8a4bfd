#include "sim/timing/record/sampler.h"

#include <algorithm>
#include <iterator>

#include "common/arithmetic.h"

namespace cimsim {
namespace {

constexpr int kFirstPeriodBits = 8;
constexpr Count kMostSamples = 1024;

}  // namespace

Sampler::Sampler(const Arch& arch)
    : peak_bytes_per_cycle_(arch.ddr.peak_bytes_per_second() / arch.clock.value()),
      is_port_(arch.ddr.is_port()),
      period_bits_(kFirstPeriodBits) {}

void Sampler::cover(Count cycle) {
  while ((cycle >> period_bits_) >= std::ssize(samples_)) {
    if (std::ssize(samples_) == kMostSamples) {
      merge_pairs();
    } else {
      samples_.push_back({.sram_peak = occupancy_});
    }
  }
}

void Sampler::merge_pairs() {
  for (std::size_t i = 0; i < samples_.size() / 2; ++i) {
    const Sample a = samples_[2 * i];
    const Sample b = samples_[2 * i + 1];
    samples_[i] = {a.ddr_read + b.ddr_read, a.ddr_written + b.ddr_written,
                   std::max(a.sram_peak, b.sram_peak)};
  }
  samples_.resize(samples_.size() / 2);
  ++period_bits_;
}

Count Sampler::most_between(Count begin, Count end) const {
  const auto most_in = [this](Count cycles) {
    return static_cast<Count>(peak_bytes_per_cycle_ * static_cast<double>(cycles));
  };
  // A port can be busy all the time, so the windows' fractions of a byte must not be lost.
  return is_port_ ? most_in(end) - most_in(begin) : most_in(end - begin);
}

/// The bytes are spread evenly over the time since the chunk before. Chunks that overlapped can
/// seem to beat the bus that way; then the excess must have crossed it in earlier windows.
void Sampler::add_traffic(bool write, Bytes bytes, Cycles sent, Cycles now) {
  const Count last = std::max<Count>(now.value() - 1, 0);
  const Count first = std::min(std::max(sent, last_traffic_).value(), last);
  last_traffic_ = now;
  cover(last);
  Count left = bytes.value();
  for (Count window = last >> period_bits_; left > 0; --window) {
    Sample& sample = samples_[static_cast<std::size_t>(window)];
    const Count begin = window << period_bits_;
    const Count end = std::min(last + 1, (window + 1) << period_bits_);
    Count part = begin <= first ? left : scale(left, end - begin, end - first);
    if (window > 0) {
      const Count most = most_between(begin, end);
      part =
          std::min(part, std::max<Count>(most - (sample.ddr_read + sample.ddr_written).value(), 0));
    }
    (write ? sample.ddr_written : sample.ddr_read) += Bytes(part);
    left -= part;
  }
}

void Sampler::set_occupancy(Bytes occupancy, Cycles now) {
  cover(now.value());
  occupancy_ = occupancy;
  samples_.back().sram_peak = std::max(samples_.back().sram_peak, occupancy);
}

void Sampler::finish(Cycles end, Counters& counters) {
  const Count last = std::max<Count>(end.value() - 1, 0);
  cover(last);
  // A change in the very last cycle may have opened a window that has no length.
  if (std::ssize(samples_) > (last >> period_bits_) + 1) {
    const Bytes peak = samples_.back().sram_peak;
    samples_.pop_back();
    samples_.back().sram_peak = std::max(samples_.back().sram_peak, peak);
  }
  counters.sample_period = Cycles(Count{1} << period_bits_);
  counters.samples = samples_;
}

}  // namespace cimsim
