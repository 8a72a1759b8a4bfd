#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/timing/ddr/device.h"
#include "sim/timing/ddr/request_table.h"
#include "sim/timing/ddr/ring.h"

namespace cimsim {

/// Two words without padding, so that it is passed and copied in registers.
class Burst {
 public:
  Burst() = default;
  /// `serial` rises in the order of the feed.
  Burst(Count row, Count serial, unsigned request, Direction way)
      : serial_and_way_(2 * serial + way), row_(static_cast<int>(row)), request_(request) {}

  Count row() const { return row_; }
  Count serial() const { return serial_and_way_ >> 1; }
  unsigned request() const { return request_; }
  Direction way() const { return static_cast<Direction>(serial_and_way_ & 1); }

 private:
  Count serial_and_way_ = 0;
  int row_ = 0;
  unsigned request_ = 0;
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
  DdrCycle push(unsigned bank, Burst burst, DdrCycle time);
  /// Issues the commands up to `time`. If nothing has been offered to any channel since
  /// `quiet_since`, even a few buffered writes go out once the banks have nothing else to do.
  void advance(DdrCycle time, DdrCycle quiet_since = kNever);
  /// No column command will come before this; kNever if there is no work.
  DdrCycle next_command(DdrCycle quiet_since) const;

  bool empty() const { return busy_ == 0 && waiting_[kWrite] == 0; }
  /// Whether a burst up to this serial number is still queued; buffered writes count if asked.
  bool holds_any_up_to(Count serial, bool writes_too) const;
  /// Serves the queues, and from `time` on the write buffer too if asked, so that others can drive
  /// the device.
  void drain(DdrCycle time, bool writes_too);
  /// Others have kept the bus busy until `time`.
  void bus_taken_until(DdrCycle time) { bus_taken_until_ = time; }

 private:
  /// One bit for each bank.
  using BankSet = std::uint64_t;
  enum Action : unsigned char { kPrecharge, kActivate, kReadHit, kWriteHit };
  /// A command, packed so that the least goes first: its time, its bank's turn, its Action.
  using Choice = Count;

  struct BankQueue {
    Ring<Burst> queue;
    std::array<Ring<Burst>, 2> waiting;  ///< its share of the read queue and the write buffer
    std::array<int, 2> hits{};           ///< queued reads and writes of the open row
  };

  BankSet& wanting_hit(Direction way) { return wanting_[kReadHit + std::size_t{way}]; }
  template <class Ready>
  Choice first_of(Action action, DdrCycle floor, Ready ready) const;
  Choice choose() const;
  void issue(Choice choice);
  void issue_column(unsigned bank, Direction way, DdrCycle time);
  void issue_row_command(unsigned bank, Action action, DdrCycle time);
  void refresh_until(DdrCycle time);

  DdrCycle idle_batch_start(DdrCycle quiet_since) const;
  void start_write_batch(DdrCycle time);
  void move_on(DdrCycle time);
  unsigned oldest_waiting(BankSet banks, Direction way) const;
  void enqueue(unsigned bank, Burst burst);
  void count_hits(unsigned bank);
  void update_row_wish(unsigned bank);

  DdrDevice device_;
  RequestTable* requests_;
  std::array<Count, 2> capacity_;  ///< of the read queue and the write buffer
  Count bank_capacity_;
  Count other_bus_delay_;  ///< from a row command to a column command, and the reverse

  std::vector<BankQueue> banks_;
  std::array<BankSet, 4> wanting_{};  ///< by Action
  std::array<BankSet, 2> with_waiting_{};
  BankSet busy_ = 0;
  BankSet full_ = 0;
  std::array<Count, 2> waiting_{};
  Count batch_left_ = 0;  ///< writes that move on before any more reads do
  /// Reads wait a moment longer, since the feed may fill the buffer again first.
  bool batch_just_ended_ = false;
  unsigned turn_ = 0;  ///< the bank that wins a tie
  DdrCycle column_clock_ = 0;
  DdrCycle row_clock_ = 0;
  DdrCycle move_clock_ = 0;  ///< one burst moves on to its bank's queue in each cycle
  DdrCycle last_write_ = 0;  ///< when it entered the buffer
  DdrCycle bus_taken_until_ = 0;
};

}  // namespace cimsim
