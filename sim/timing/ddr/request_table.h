#pragma once

#include <vector>

#include "arch/actions.h"
#include "sim/timing/ddr/device.h"

namespace cimsim {

/// What became of a request.
struct DdrOutcome {
  int request = 0;
  DdrCycle finish = 0;  ///< when its last data left the bus
  DdrActions actions;   ///< without refreshes and open time, which no request causes
};

/// The requests that have bursts in the channels. Their numbers are reused.
class RequestTable {
 public:
  int open(Count bursts) {
    if (unused_.empty()) {
      unused_.push_back(static_cast<int>(entries_.size()));
      entries_.emplace_back();
    }
    const int request = unused_.back();
    unused_.pop_back();
    entry(request) = {bursts, {.request = request}};
    ++unserved_;
    return request;
  }
  void close(int request) { unused_.push_back(request); }

  void count_activate(int request) { ++entry(request).outcome.actions.activates; }
  void count_bursts(int request, bool write, Count bursts, Count row_hits, DdrCycle finish) {
    auto& [bursts_left, outcome] = entry(request);
    (write ? outcome.actions.write_bursts : outcome.actions.read_bursts) += bursts;
    outcome.actions.row_hits += row_hits;
    outcome.finish = std::max(outcome.finish, finish);
    bursts_left -= bursts;
    if (bursts_left > 0) return;
    served_.push_back(outcome);
    --unserved_;
  }

  bool all_served() const { return unserved_ == 0; }
  /// Of any request that is not yet served.
  Count fewest_bursts_left() const {
    Count fewest = kNever;
    for (const Entry& other : entries_) {
      if (other.bursts_left > 0) fewest = std::min(fewest, other.bursts_left);
    }
    return fewest;
  }
  /// Requests whose every command has been given a time. The reader empties it.
  std::vector<DdrOutcome>& served() { return served_; }

 private:
  struct Entry {
    Count bursts_left = 0;
    DdrOutcome outcome;
  };

  Entry& entry(int request) { return entries_[static_cast<std::size_t>(request)]; }

  std::vector<Entry> entries_;
  std::vector<int> unused_;
  std::vector<DdrOutcome> served_;
  Count unserved_ = 0;
};

}  // namespace cimsim
