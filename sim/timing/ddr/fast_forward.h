#pragma once

#include <vector>

#include "sim/timing/ddr/device.h"
#include "sim/timing/ddr/request_table.h"
#include "sim/timing/ddr/ring.h"

namespace cimsim {

/// Consecutive bursts on one channel that visit the same row of some banks in turn.
struct RowSweep {
  std::vector<unsigned> banks;
  Count row = 0;
  Count bursts = 0;
  unsigned request = 0;
  Direction way = kRead;
};

/// The fast-forward of one channel. A long run gives a controller nothing to reorder, so its bursts
/// follow each other at the pace of the bus, and a whole row takes one step. Rows open as early as
/// the controller's queues would have seen them, under the device's own rules.
class DdrFastForward {
 public:
  DdrFastForward(const DdrSpec& spec, RequestTable& requests);

  /// Serves a sweep that is offered at `time`, and returns when its last burst found room.
  DdrCycle serve(DdrDevice& device, const RowSweep& sweep, DdrCycle time);
  DdrCycle last_command() const { return last_command_; }

 private:
  /// Bursts that went back to back.
  struct BurstRun {
    DdrCycle start = 0;
    Count bursts = 0;
    unsigned lowest_bank = 0;
  };

  DdrCycle open_rows(DdrDevice& device, const RowSweep& sweep, Count bursts, DdrCycle earliest);
  void issue(DdrDevice& device, const RowSweep& sweep, Count bursts, DdrCycle start);
  DdrCycle room_for_last_burst(const RowSweep& sweep, Count gap, DdrCycle offered);

  RequestTable* requests_;
  std::array<Count, 2> capacity_;  ///< of the read queue and the write buffer
  Count bank_capacity_;
  Count bank_count_;
  Ring<BurstRun> queued_;  ///< those that a controller would still hold
  DdrCycle last_command_ = 0;
};

}  // namespace cimsim
