#pragma once

#include <span>
#include <vector>

#include "common/strided_runs.h"
#include "sim/timing/ddr/address_map.h"
#include "sim/timing/ddr/scheduler.h"
#include "sim/timing/ddr/streamer.h"

namespace cimsim {

/// Whether long runs may be served a row at a time. Tests turn it off to compare.
enum class FastForward { on, off };

/// All channels behind one feed, in plain C++. Bursts are offered strictly in order, so a full
/// channel holds up the others.
class DdrController {
 public:
  explicit DdrController(const DdrSpec& spec, FastForward fast_forward = FastForward::on);
  DdrController(const DdrController&) = delete;
  DdrController& operator=(const DdrController&) = delete;

  /// Feeds a request of at least one byte that arrives at `time`, and returns its number.
  int accept(std::span<const StridedRuns> pieces, bool write, DdrCycle time);
  /// When the last burst so far found room.
  DdrCycle feed_time() const { return feed_time_; }

  /// Promises that no request arrives before `time`.
  void advance(DdrCycle time);
  /// No request that is not yet served can finish before this; kNever if there is none.
  DdrCycle earliest_finish();
  RequestTable& requests() { return requests_; }

  /// The refreshes and the open time of a run that ends at `end`, after all its requests.
  DdrActions background(DdrCycle end);

 private:
  struct Channel {
    DdrScheduler scheduler;
    DdrStreamer streamer;
    RowSweep sweep;
  };

  Channel& channel(int index) { return channels_[static_cast<std::size_t>(index)]; }
  Count count_bursts(const StridedRuns& piece) const;
  void feed_run(Count first, Count end, Burst burst);
  void feed_burst(Count index, Burst burst);
  bool can_stream(Count first);
  void stream(Count first, Count end, const Burst& burst);

  DdrSpec spec_;
  AddressMap map_;
  RequestTable requests_;
  std::vector<Channel> channels_;
  std::vector<int> swept_channels_;
  Count long_run_;  ///< in bursts
  DdrCycle feed_time_ = 0;
  /// The consecutive bursts, all in one direction, that the feed has just seen.
  Count streak_first_ = 0;
  Count streak_end_ = 0;
  bool streak_writes_ = false;
};

}  // namespace cimsim
