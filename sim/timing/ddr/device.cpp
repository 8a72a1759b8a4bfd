#include "sim/timing/ddr/device.h"

#include <span>

#include "common/error.h"

namespace cimsim {

DdrDevice::DdrDevice(const DdrSpec& spec)
    : timing_(spec.timing),
      burst_gap_(std::max(spec.burst_cycles, spec.bank_groups > 1 ? timing_.ccd_s : timing_.ccd_l)),
      bank_count_(static_cast<unsigned>(spec.bank_groups * spec.banks_per_group)),
      next_refresh_(timing_.refi) {
  ensure(bank_count_ <= DdrSpec::kMostBanks, "a DDR channel has too many banks");
  const Count read = timing_.cl + spec.burst_cycles;
  const Count write = timing_.cwl + spec.burst_cycles;
  const Count same_group = std::max(burst_gap_, timing_.ccd_l);
  const Count turnaround = std::max(burst_gap_, read - timing_.cwl + timing_.rtrs);
  rules_[kRead] = {.to_any_group = {burst_gap_, turnaround},
                   .to_same_group = {same_group, turnaround},
                   .to_precharge = timing_.rtp,
                   .latency = read};
  rules_[kWrite] = {.to_any_group = {write + timing_.wtr_s, burst_gap_},
                    .to_same_group = {write + timing_.wtr_l, same_group},
                    .to_precharge = write + timing_.wr,
                    .latency = write};
  for (unsigned index = 0; index < bank_count_; ++index) {
    group_of_[index] = index / static_cast<unsigned>(spec.banks_per_group);
  }
}

void DdrDevice::activate(unsigned index, Count row, DdrCycle time) {
  banks_[index] = {
      .open_row = row, .row_ready = time + timing_.ras, .column_ready = time + timing_.rcd};
  activate_windows_[activates_++ % activate_windows_.size()] = time + timing_.faw;
  channel_.activate_ready =
      std::max(time + timing_.rrd_s, activate_windows_[activates_ % activate_windows_.size()]);
  groups_[group_of_[index]].activate_ready = time + timing_.rrd_l;
  if (open_banks_++ == 0) open_since_ = std::max(time, closed_since_);
}

void DdrDevice::precharge(unsigned index, DdrCycle time) {
  banks_[index].open_row = kClosed;
  banks_[index].row_ready = time + timing_.rp;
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
  const std::span banks(banks_.data(), bank_count_);
  while (open_banks_ > 0) {
    const auto first = std::ranges::min_element(banks, {}, [](const Bank& state) {
      return state.open_row == kClosed ? kNever : state.row_ready;
    });
    precharge(static_cast<unsigned>(first - banks.begin()),
              std::max({next_refresh_, precharge_ready_, first->row_ready}));
  }
  DdrCycle start = next_refresh_;
  for (const Bank& state : banks) start = std::max(start, state.row_ready);
  for (Bank& state : banks) state.row_ready = start + timing_.rfc;
  next_refresh_ += timing_.refi;
}

}  // namespace cimsim
