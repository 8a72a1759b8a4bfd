#include "driver/shared_work.h"

#include <algorithm>

#include "mapper/search/search_caches.h"

namespace cimsim {
namespace {

// A run simulates a few finalists, and other prices bring a few more.
constexpr std::size_t kMostTrials = 16;
// Tilings serve the next run only if all of this one's are still there.
constexpr std::size_t kTilingMemory = std::size_t{56} << 20U;

}  // namespace

SharedWork::SharedWork() : caches_(std::make_unique<SearchCaches>(kTilingMemory)) {}

SharedWork::~SharedWork() = default;

void SharedWork::turn_to(const RunInputs& inputs) {
  ChipTiming timing(*inputs.chip);
  const bool places_alike = graph_ == inputs.graph && timing_ && timing_->places_like(timing);
  if (!places_alike) caches_->forget_placements();
  if (!places_alike || timing_ != timing) trials_.clear();
  graph_ = inputs.graph;
  timing_ = std::move(timing);
}

std::optional<Counters> SharedWork::counters(
    const Trial& trial, const std::function<std::optional<Counters>()>& simulate) {
  const auto known = std::ranges::find_if(trials_, [&trial](const auto& entry) {
    const auto& [earlier, counters] = entry;
    // Without an eviction, it makes no difference whether one would have ended the trial.
    return earlier.plan == trial.plan && earlier.command_limit == trial.command_limit &&
           (earlier.ends_at_eviction == trial.ends_at_eviction ||
            (counters && counters->total.spill_count == 0));
  });
  if (known != trials_.end()) return known->second;
  ++simulations_;
  if (trials_.size() == kMostTrials) trials_.pop_front();
  return trials_.emplace_back(trial, simulate()).second;
}

SharedWork::Effort SharedWork::effort() const {
  return {caches_->tilings().loops_measured(), caches_->placements_made(), simulations_};
}

}  // namespace cimsim
