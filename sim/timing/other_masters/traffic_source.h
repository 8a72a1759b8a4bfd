#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "sim/timing/memory_request.h"
#include "sim/timing/other_masters/demand.h"
#include "sim/timing/other_masters/other_tally.h"
#include "sim/timing/process.h"

namespace cimsim {

/// The other masters, as one initiator. A request is sent when it is due, or else as soon as their
/// queue has a place. None is dropped, so they catch up when they can.
class TrafficSource : public Process, public MemoryInitiator {
 public:
  /// The spec must outlive it. It sends no more once `is_over` says so.
  TrafficSource(const sc_core::sc_module_name& name, Simulation& simulation, const DdrSpec& ddr,
                std::function<bool()> is_over);

  /// Asks `is_over` anew.
  void go_on() { wake_at(current_tick()); }
  /// From time zero until now. They are not behind while no more than `waiting` bytes are.
  OtherTally tally(Bytes waiting) const;

 private:
  struct Request : MemoryRequest {
    Seconds due;
  };

  void run() override;
  void on_taken(MemoryRequest& request, const sc_core::sc_time& time) override;
  void on_response(MemoryRequest& request) override;
  bool has_place() const { return !unused_.empty() || std::ssize(requests_) < queue_depth_; }
  void send_next();
  void note_wait(const MemoryRequest& request, const sc_core::sc_time& served);

  Demand demand_;
  Count queue_depth_;
  std::function<bool()> is_over_;
  Seconds tick_;
  std::deque<Request> requests_;
  std::vector<Request*> unused_;
  Count sent_ = 0;
  Bytes taken_;
  OtherTally tally_;
};

}  // namespace cimsim
