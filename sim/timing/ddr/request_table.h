#pragma once

#include <vector>

#include "arch/spec/actions.h"
#include "sim/timing/ddr/device.h"

namespace cimsim {

/// The requests that have bursts in the channels. Their numbers are reused.
class RequestTable {
 public:
  struct Request {
    Count bursts_left = 0;
    DdrCycle finish = 0;  ///< when its last data leaves the bus
    DdrActions actions;   ///< without refreshes and open time, which no request causes
  };

  unsigned open(Direction way, Count bursts) {
    if (unused_.empty()) {
      unused_.push_back(static_cast<unsigned>(requests_.size()));
      requests_.emplace_back();
    }
    const unsigned number = unused_.back();
    unused_.pop_back();
    Request& request = requests_[number] = {.bursts_left = bursts, .actions = {.row_hits = bursts}};
    (way == kWrite ? request.actions.write_bursts : request.actions.read_bursts) = bursts;
    ++unserved_;
    return number;
  }

  void count_activate(unsigned number) { ++requests_[number].actions.activates; }
  /// A row miss is the first burst after an activate.
  void count_bursts(unsigned number, Count bursts, Count row_misses, DdrCycle finish) {
    Request& request = requests_[number];
    request.actions.row_hits -= row_misses;
    request.finish = std::max(request.finish, finish);
    request.bursts_left -= bursts;
    if (request.bursts_left == 0) mark_served(number);
  }

  bool all_served() const { return unserved_ == 0; }
  /// Of any request that is not yet served.
  Count fewest_bursts_left() const {
    Count fewest = kNever;
    for (const Request& request : requests_) {
      if (request.bursts_left > 0) fewest = std::min(fewest, request.bursts_left);
    }
    return fewest;
  }

  /// Hands over, and forgets, each request whose every command has been given a time.
  template <class Visit>
  void take_served(Visit visit) {
    for (const unsigned number : served_) {
      visit(number, requests_[number]);
      unused_.push_back(number);
    }
    served_.clear();
  }

 private:
  [[gnu::noinline]] void mark_served(unsigned number) {
    served_.push_back(number);
    --unserved_;
  }

  std::vector<Request> requests_;
  std::vector<unsigned> unused_;
  std::vector<unsigned> served_;
  Count unserved_ = 0;
};

}  // namespace cimsim
