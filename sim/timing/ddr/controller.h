#pragma once

#include <span>
#include <vector>

#include "common/strided_runs.h"
#include "sim/timing/ddr/address_map.h"
#include "sim/timing/ddr/fast_forward.h"
#include "sim/timing/ddr/scheduler.h"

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
  unsigned accept(std::span<const StridedRuns> all_runs, Direction way, DdrCycle time,
                  bool of_others = false);
  /// When the last burst so far found room.
  DdrCycle feed_time() const { return feed_time_; }

  /// Issues the commands up to `time`. No request may arrive before it afterwards.
  void advance(DdrCycle time);
  /// No request that is not yet served can finish before this; kNever if there is none.
  DdrCycle earliest_finish() const;
  RequestTable& requests() { return requests_; }

  /// The refreshes and the open time of a run that ends at `end`, after all its requests.
  DdrActions background(DdrCycle end);

 private:
  /// The request whose bursts are being fed.
  struct Owner {
    unsigned request = 0;
    Direction way = kRead;
  };
  /// The last burst that the feed gave a bank.
  struct Visit {
    Count row = DdrDevice::kClosed;
    Count fed = -kNever;  ///< the channel's count at the time
  };
  struct Channel {
    DdrScheduler scheduler;
    DdrFastForward fast_forward;
    RowSweep sweep;
    Count fed = 0;  ///< bursts so far
    std::array<Visit, DdrSpec::kMostBanks> visits;
  };

  Count count_bursts(const StridedRuns& strided) const;
  void feed_run(Count first, Count end, Owner owner);
  void feed_bursts(Count first, Count end, Owner owner);
  bool divide_into_sweeps(Count first, Count end, Owner owner);
  void feed_stripe(Count first, Count end, Owner owner);
  bool queues_are_orderly(Direction way);
  void fast_forward_sweeps();

  DdrSpec spec_;
  AddressMap map_;
  RequestTable requests_;
  std::vector<Channel> channels_;
  std::vector<Channel*> swept_;
  DdrCycle feed_time_ = 0;

  Count serial_ = 0;          ///< of the last burst that went to a scheduler
  Count last_scattered_ = 0;  ///< of the last one that could not be fast-forwarded

  /// The bursts that a channel's queue holds; zero if no run may be fast-forwarded.
  Count reach_;
  /// The consecutive bursts that the feed has just seen.
  Count streak_first_ = 0;
  Count streak_end_ = 0;
  Direction way_ = kRead;
  bool of_others_ = false;
  /// The bursts that must still go step by step, after a change of direction or of master.
  Count unsettled_;
};

}  // namespace cimsim
