#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "arch/ddr_spec.h"

namespace cimsim {

/// A time in cycles of the DDR's command clock.
using DdrCycle = Count;
inline constexpr DdrCycle kNever = std::numeric_limits<DdrCycle>::max() / 4;

/// The DRAM of one channel: which rows are open, and when the timing rules next allow each command.
/// It chooses nothing, and trusts its caller to keep to the times that it gives.
class DdrDevice {
 public:
  static constexpr Count kClosed = -1;

  /// Limits that a bank's own history sets.
  struct Bank {
    Count open_row = kClosed;
    Count accesses = 0;  ///< to the open row
    DdrCycle row_ready = 0;
    DdrCycle column_ready = 0;
    int group = 0;
  };
  /// Limits that the channel's history sets for the banks of one group.
  struct Group {
    std::array<DdrCycle, 2> column_ready{};  ///< to read, to write
    DdrCycle activate_ready = 0;
  };

  explicit DdrDevice(const DdrSpec& spec);

  const Bank& bank(int index) const { return banks_[static_cast<std::size_t>(index)]; }
  const Group& group(int index) const { return groups_[static_cast<std::size_t>(index)]; }
  DdrCycle precharge_ready() const { return precharge_ready_; }
  DdrCycle next_refresh() const { return next_refresh_; }
  /// The least time from one burst to the next.
  Count burst_gap() const { return burst_gap_; }
  /// From a column command until its data has left the bus.
  Count latency(bool write) const { return (write ? timing_.cwl : timing_.cl) + burst_cycles_; }

  /// For a precharge if the bank is open, else for an activate.
  DdrCycle row_command_ready(int index) const {
    const Bank& state = bank(index);
    const bool open = state.open_row != kClosed;
    return std::max(state.row_ready, open ? precharge_ready_ : group(state.group).activate_ready);
  }

  void activate(int index, Count row, DdrCycle time);
  void precharge(int index, DdrCycle time);
  /// The bank's part in `count` column commands, the last of them at `time`.
  void access(int index, bool write, Count count, DdrCycle time) {
    Bank& state = banks_[static_cast<std::size_t>(index)];
    state.accesses += count;
    state.row_ready =
        std::max(state.row_ready, time + (write ? latency(true) + timing_.wr : timing_.rtp));
  }
  /// The bus's part in a column command to a bank of this group.
  void occupy_bus(int group_index, bool write, DdrCycle time) {
    const Gaps& gaps = column_gaps_[write ? 1 : 0];
    for (Group& other : groups_) delay(other, time, gaps.other_group);
    delay(groups_[static_cast<std::size_t>(group_index)], time, gaps.same_group);
  }
  /// Closes every bank and does the refreshes that fall due up to `time`.
  void refresh_until(DdrCycle time);

  /// For how long any bank was open before `end`, which is after every command so far.
  Count open_cycles(DdrCycle end) const {
    return open_cycles_ + (open_banks_ > 0 ? end - open_since_ : 0);
  }

 private:
  /// From a column command to the next read and the next write.
  struct Gaps {
    std::array<Count, 2> other_group;
    std::array<Count, 2> same_group;
  };

  static void delay(Group& group, DdrCycle time, const std::array<Count, 2>& gaps) {
    group.column_ready[0] = std::max(group.column_ready[0], time + gaps[0]);
    group.column_ready[1] = std::max(group.column_ready[1], time + gaps[1]);
  }
  void refresh();

  DdrTiming timing_;
  Count burst_cycles_;
  Count burst_gap_;
  std::array<Gaps, 2> column_gaps_{};  ///< after a read, after a write
  std::vector<Bank> banks_;
  std::vector<Group> groups_;
  std::array<DdrCycle, 4> activate_windows_{};  ///< when each of the last four activates' tFAW ends
  std::size_t activates_ = 0;
  DdrCycle precharge_ready_ = 0;
  DdrCycle next_refresh_;
  Count open_banks_ = 0;
  DdrCycle open_since_ = 0;
  DdrCycle closed_since_ = 0;
  Count open_cycles_ = 0;
};

}  // namespace cimsim
