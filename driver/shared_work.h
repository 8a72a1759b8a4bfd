#pragma once

#include <deque>
#include <functional>

#include "driver/chip_timing.h"
#include "driver/inputs.h"
#include "mapper/plan/plan.h"
#include "sim/timing/counters.h"

namespace cimsim {

/// What a run leaves for the next ones on the same network: tile geometry for any chip, placements
/// for chips that differ only in prices and the SRAM's size, and simulations for those that differ
/// only in prices. A run's result is the same with it as without.
///
/// It remembers only the latest chip, so runs should come in the order of their ChipTiming.
class SharedWork {
 public:
  /// One simulation of a plan's program.
  struct Trial {
    Plan plan;
    Count command_limit = 0;
    bool ends_at_eviction = false;
  };
  /// What has been worked out so far, not found.
  struct Effort {
    Count tiled_loops = 0;
    Count placements = 0;
    Count simulations = 0;
  };

  SharedWork();
  SharedWork(const SharedWork&) = delete;
  SharedWork& operator=(const SharedWork&) = delete;
  ~SharedWork();

  /// Forgets what does not hold for this network and chip.
  void turn_to(const RunInputs& inputs);
  SearchCaches& caches() { return *caches_; }
  /// Calls `simulate` only for a new trial. That returns nothing if an eviction has ended it.
  std::optional<Counters> counters(const Trial& trial,
                                   const std::function<std::optional<Counters>()>& simulate);

  Effort effort() const;

 private:
  std::shared_ptr<const Graph> graph_;
  std::optional<ChipTiming> timing_;
  std::unique_ptr<SearchCaches> caches_;
  std::deque<std::pair<Trial, std::optional<Counters>>> trials_;  ///< the latest last
  Count simulations_ = 0;
};

}  // namespace cimsim
