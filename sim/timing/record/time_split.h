#pragma once

#include <array>

#include "sim/timing/active_command.h"
#include "sim/timing/counters.h"

namespace cimsim {

/// Shares every cycle out among the activities, as seen from the cores that the running group uses.
/// A working core's share goes to its command. The idle cores' share goes to what the chip is
/// waiting for, or to the working cores if it waits for nothing.
class TimeSplit {
 public:
  using Shares = std::array<double, kActivityNames.size()>;

  /// Call this before each change.
  void advance(Cycles now) {
    if (now > time_) share_out(now);
  }
  void started(ActiveCommand& active, Count cores_of_group);
  void ended(const ActiveCommand& active, Cycles now);
  /// Chunks wait for the DDR, the SRAM or the NoC.
  void add_chunks(Activity place, Count chunks) { chunks_[index(place)] += chunks; }

  /// Cycles so far. A command's share is added when it ends.
  const Shares& shares() const { return shares_; }

 private:
  static std::size_t index(Activity activity) { return static_cast<std::size_t>(activity); }
  void share_out(Cycles now);
  void count(const ActiveCommand& active, Count change);

  Shares shares_{};
  double core_share_ = 0;  ///< what a core would have earned if it had always worked
  Cycles time_;
  Count cores_in_use_ = 1;
  Count working_ = 0;
  Count writes_ = 0;
  Count cores_written_from_sram_ = 0;
  Count launches_ = 0;
  std::array<Count, kActivityNames.size()> chunks_{};
};

/// Whole cycles in the proportions of `shares`, adding up to `total` exactly.
std::array<Cycles, kActivityNames.size()> apportion(const TimeSplit::Shares& shares, Cycles total);

}  // namespace cimsim
