#pragma once

#include <array>
#include <vector>

#include "sim/timing/ddr/device.h"
#include "sim/timing/ddr/request_table.h"
#include "sim/timing/ddr/ring.h"

namespace cimsim {

struct Burst {
  Count row = 0;
  int request = 0;
  bool write = false;
  bool sequential = false;  ///< part of a run that is long enough to fast-forward
};

/// One channel's controller, which steps from command to command. A read queue and a write buffer
/// feed a short queue for each bank. Banks take turns, and within one, row hits go first.
/// It is lazy: it issues commands only when it is told that time has passed, or needs room.
class DdrScheduler {
 public:
  DdrScheduler(const DdrSpec& spec, RequestTable& requests);

  DdrDevice& device() { return device_; }
  const DdrDevice& device() const { return device_; }

  /// Offers a burst at `time`, and returns when there was room for it.
  DdrCycle push(int bank, const Burst& burst, DdrCycle time);
  /// Issues the commands up to `time`. If nothing has been offered to any channel since
  /// `quiet_since`, even a few buffered writes go out once the banks have nothing else to do.
  void advance(DdrCycle time, DdrCycle quiet_since = kNever);
  /// No column command will come before this; kNever if there is no work.
  DdrCycle next_command(DdrCycle quiet_since);

  /// Whether any burst of a short run is waiting, buffered writes aside.
  bool has_scattered_bursts() const { return scattered_ > 0; }
  /// Serves the queues, and the write buffer too if asked, so that others can drive the device.
  void drain(bool writes_too);
  /// Others have kept the bus busy until `time`.
  void bus_taken_until(DdrCycle time) { bus_taken_until_ = time; }

 private:
  struct BankQueue {
    /// When the bank's own state allows each command; kNever if no queued burst wants it.
    std::array<DdrCycle, 2> column_at{kNever, kNever};
    DdrCycle activate_at = kNever;
    DdrCycle precharge_at = kNever;
    int group = 0;
    std::array<int, 2> hits{};  ///< queued reads and writes of the open row
    Ring<Burst> queue;
    std::array<Ring<Burst>, 2> waiting;  ///< its share of the read queue and the write buffer
  };
  struct Choice {
    DdrCycle time = kNever;
    int bank = 0;
  };

  BankQueue& queue_of(int bank) { return banks_[static_cast<std::size_t>(bank)]; }
  const Choice& choice();
  Choice choose() const;
  DdrCycle step();
  void issue_column(int bank, Count position, DdrCycle time);
  void issue_row_command(int bank, DdrCycle time);
  void refresh_until(DdrCycle time);
  void hold_until(DdrCycle time);

  void enqueue(int bank, const Burst& burst);
  void refill(int bank);
  void refill_all();
  DdrCycle idle_batch_start(DdrCycle quiet_since) const;
  void start_write_batch();
  void count_hits(int bank);
  void update_wishes(int bank);

  DdrDevice device_;
  RequestTable* requests_;
  std::array<Count, 2> capacity_;  ///< of the read queue and the write buffer
  Count bank_capacity_;
  bool dual_command_;

  std::vector<BankQueue> banks_;
  std::vector<int> busy_banks_;
  std::array<Count, 2> waiting_{};
  Count batch_left_ = 0;  ///< writes that move on before any more reads do
  Count scattered_ = 0;
  int turn_ = 0;  ///< the bank that wins a tie
  int turn_bits_;
  DdrCycle column_clock_ = 0;
  DdrCycle row_clock_ = 0;
  DdrCycle bus_taken_until_ = 0;
  Choice choice_;
  bool choice_is_stale_ = false;
};

}  // namespace cimsim
