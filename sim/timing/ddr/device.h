#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <limits>

#include "arch/spec/ddr_spec.h"

namespace cimsim {

/// A time in cycles of the DDR's command clock.
using DdrCycle = Count;
inline constexpr DdrCycle kNever = std::numeric_limits<DdrCycle>::max() / 1024;

/// Indexes what reads and writes have apart.
enum Direction : unsigned char { kRead, kWrite };

/// The DRAM of one channel: which rows are open, and when the timing rules next allow each command.
/// It chooses nothing, and trusts its caller to keep to the times that it gives.
class DdrDevice {
 public:
  static constexpr Count kClosed = -1;

  struct Bank {
    Count open_row = kClosed;
    Count accesses = 0;  ///< to the open row
    DdrCycle row_ready = 0;
    DdrCycle column_ready = 0;
    DdrCycle last_wanted = -kNever;  ///< by a command, or by a sweep that waits
  };

  explicit DdrDevice(const DdrSpec& spec);

  const Bank& bank(unsigned index) const { return banks_[index]; }
  DdrCycle next_refresh() const { return next_refresh_; }
  bool refreshes_singly() const { return timing_.rfc_pb > 0; }
  /// The least time from one burst to the next.
  Count burst_gap() const { return burst_gap_; }
  /// From a column command until its data has left the bus.
  Count latency(Direction way) const { return rules_[way].latency; }

  /// A command must wait for the limit of the whole channel and for that of its bank.
  DdrCycle column_ready(Direction way) const { return channel_.column_ready[way]; }
  DdrCycle column_ready(Direction way, unsigned index) const {
    return std::max(banks_[index].column_ready, groups_[group_of_[index]].column_ready[way]);
  }
  DdrCycle activate_ready() const { return channel_.activate_ready; }
  DdrCycle activate_ready(unsigned index) const {
    return std::max(banks_[index].row_ready, groups_[group_of_[index]].activate_ready);
  }
  DdrCycle precharge_ready() const { return precharge_ready_; }
  DdrCycle precharge_ready(unsigned index) const { return banks_[index].row_ready; }

  void activate(unsigned index, Count row, DdrCycle time);
  void precharge(unsigned index, DdrCycle time);
  /// `count` column commands to one bank, the last of them at `time`.
  void access(unsigned index, Direction way, Count count, DdrCycle time) {
    const ColumnRules& rules = rules_[way];
    Bank& state = banks_[index];
    state.accesses += count;
    state.last_wanted = time;
    state.row_ready = std::max(state.row_ready, time + rules.to_precharge);
    delay(channel_, time, rules.to_any_group);
    delay(groups_[group_of_[index]], time, rules.to_same_group);
  }
  /// The bank's next command is not known before `time`.
  void hold(unsigned index, DdrCycle time) {
    Bank& state = banks_[index];
    state.last_wanted = time;
    state.row_ready = std::max(state.row_ready, time);
    state.column_ready = std::max(state.column_ready, time);
  }
  /// Bursts wait for the bank, so the next refresh should take another if it can.
  void spare(unsigned index) { banks_[index].last_wanted = next_refresh_; }
  /// Does the refreshes that fall due up to `time`. Each closes the banks that it is for.
  void refresh_until(DdrCycle time);

  /// For how long any bank was open before `end`. Commands after it, which only other masters can
  /// have, are taken to have kept a bank open.
  Count open_cycles(DdrCycle end) const {
    const Count last =
        open_banks_ > 0 ? end - open_since_ : std::min<Count>(end - closed_since_, 0);
    return std::max<Count>(open_cycles_ + last, 0);
  }

 private:
  struct Limits {
    std::array<DdrCycle, 2> column_ready{};
    DdrCycle activate_ready = 0;
  };
  /// The gaps after a column command.
  struct ColumnRules {
    std::array<Count, 2> to_any_group{};
    std::array<Count, 2> to_same_group{};
    Count to_precharge = 0;
    Count latency = 0;
  };

  static void delay(Limits& limits, DdrCycle time, const std::array<Count, 2>& gaps) {
    limits.column_ready[kRead] = std::max(limits.column_ready[kRead], time + gaps[kRead]);
    limits.column_ready[kWrite] = std::max(limits.column_ready[kWrite], time + gaps[kWrite]);
  }
  void refresh_all_banks();
  void refresh_one_bank();
  bool is_at_work(unsigned index) const;
  DdrCycle end_of_oldest_quarter() const;
  bool may_be_wanted_soon(unsigned index, DdrCycle oldest_quarter) const;
  unsigned bank_to_refresh(DdrCycle oldest_quarter) const;
  DdrCycle due_time() const;

  DdrTiming timing_;
  Count burst_gap_;
  std::array<ColumnRules, 2> rules_;
  unsigned bank_count_;
  std::array<Bank, DdrSpec::kMostBanks> banks_;
  std::array<unsigned, DdrSpec::kMostBanks> group_of_{};
  std::array<Limits, DdrSpec::kMostBanks> groups_;
  Limits channel_;
  std::array<DdrCycle, 4> activate_windows_{};  ///< when each of the last four activates' tFAW ends
  std::size_t activates_ = 0;
  DdrCycle precharge_ready_ = 0;
  /// A round refreshes every bank once, together or one by one.
  DdrCycle round_start_ = 0;
  std::bitset<DdrSpec::kMostBanks> refreshed_;  ///< in this round
  DdrCycle next_refresh_;
  Count open_banks_ = 0;
  DdrCycle open_since_ = 0;
  DdrCycle closed_since_ = 0;
  Count open_cycles_ = 0;
};

}  // namespace cimsim
