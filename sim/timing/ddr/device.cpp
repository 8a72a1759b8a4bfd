#include "sim/timing/ddr/device.h"

namespace cimsim {

DdrDevice::DdrDevice(const DdrSpec& spec)
    : timing_(spec.timing),
      burst_cycles_(spec.burst_cycles),
      burst_gap_(std::max(spec.burst_cycles, spec.bank_groups > 1 ? timing_.ccd_s : timing_.ccd_l)),
      groups_(static_cast<std::size_t>(spec.bank_groups)),
      next_refresh_(timing_.refi) {
  const Count same_group = std::max(burst_gap_, timing_.ccd_l);
  const Count read_to_write = std::max(burst_gap_, latency(false) - timing_.cwl + timing_.rtrs);
  column_gaps_[0] = {{burst_gap_, read_to_write}, {same_group, read_to_write}};
  column_gaps_[1] = {{latency(true) + timing_.wtr_s, burst_gap_},
                     {latency(true) + timing_.wtr_l, same_group}};
  for (int group = 0; group < spec.bank_groups; ++group) {
    banks_.insert(banks_.end(), static_cast<std::size_t>(spec.banks_per_group), {.group = group});
  }
}

void DdrDevice::activate(int index, Count row, DdrCycle time) {
  Bank& state = banks_[static_cast<std::size_t>(index)];
  state.open_row = row;
  state.accesses = 0;
  state.row_ready = time + timing_.ras;
  state.column_ready = time + timing_.rcd;

  activate_windows_[activates_++ % activate_windows_.size()] = time + timing_.faw;
  const DdrCycle next =
      std::max(time + timing_.rrd_s, activate_windows_[activates_ % activate_windows_.size()]);
  for (Group& group : groups_) group.activate_ready = std::max(group.activate_ready, next);
  DdrCycle& own = groups_[static_cast<std::size_t>(state.group)].activate_ready;
  own = std::max(own, time + timing_.rrd_l);

  if (open_banks_++ == 0) open_since_ = std::max(time, closed_since_);
}

void DdrDevice::precharge(int index, DdrCycle time) {
  Bank& state = banks_[static_cast<std::size_t>(index)];
  state.open_row = kClosed;
  state.row_ready = time + timing_.rp;
  precharge_ready_ = time + std::max<Count>(timing_.ppd, 1);
  if (--open_banks_ == 0) {
    closed_since_ = std::max(time, open_since_);
    open_cycles_ += closed_since_ - open_since_;
  }
}

void DdrDevice::refresh_until(DdrCycle time) {
  if (next_refresh_ > time) return;
  refresh();
  if (next_refresh_ > time) return;
  // With every bank closed, only the last of the remaining refreshes leaves a trace.
  next_refresh_ += (time - next_refresh_) / timing_.refi * timing_.refi;
  refresh();
}

void DdrDevice::refresh() {
  while (open_banks_ > 0) {
    const auto first = std::ranges::min_element(banks_, {}, [](const Bank& state) {
      return state.open_row == kClosed ? kNever : state.row_ready;
    });
    const auto index = static_cast<int>(first - banks_.begin());
    precharge(index, std::max(next_refresh_, row_command_ready(index)));
  }
  DdrCycle start = next_refresh_;
  for (const Bank& state : banks_) start = std::max(start, state.row_ready);
  for (Bank& state : banks_) state.row_ready = start + timing_.rfc;
  next_refresh_ += timing_.refi;
}

}  // namespace cimsim
