#pragma once

#include <optional>

#include "arch/spec/other_traffic.h"
#include "sim/timing/dispatcher.h"

namespace cimsim {

/// Follows the other masters on the DDR through a scenario's spells of work and its gaps.
class OthersWatch {
 public:
  /// `others` must outlive it.
  explicit OthersWatch(const OtherTraffic& others) : others_(&others) {}

  /// Is told, whenever that may have changed, whether any task has work.
  void follow(bool chip_has_work, const ProgramQueues& queues);
  /// What they did, and by how much they fell behind, in the spells of work that have ended.
  OtherTally at_work() const;

  /// How much more to simulate of a gap that has this much left, before asking again. The rest of
  /// it can be skipped once this is zero.
  Seconds to_simulate(Seconds gap, bool is_last, const ProgramQueues& queues);

 private:
  const OtherTraffic* others_;
  std::optional<OtherTally> spell_start_;
  OtherTally at_work_;
  std::optional<double> backlog_;  ///< at the last look in this gap
};

}  // namespace cimsim
