#include "sim/timing/ddr/device.h"

#include <span>
#include <tuple>

#include "common/error.h"

namespace cimsim {

DdrDevice::DdrDevice(const DdrSpec& spec)
    : timing_(spec.timing),
      burst_gap_(std::max(spec.burst_cycles, spec.bank_groups > 1 ? timing_.ccd_s : timing_.ccd_l)),
      bank_count_(static_cast<unsigned>(spec.bank_groups * spec.banks_per_group)),
      next_refresh_(due_time()) {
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
  banks_[index] = {.open_row = row,
                   .row_ready = time + timing_.ras,
                   .column_ready = time + timing_.rcd,
                   .last_wanted = time};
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

DdrCycle DdrDevice::due_time() const {
  if (!refreshes_singly()) return round_start_ + timing_.refi;
  return round_start_ + timing_.refi * static_cast<Count>(refreshed_.count() + 1) / bank_count_;
}

[[gnu::noinline]] void DdrDevice::refresh_until(DdrCycle time) {
  while (next_refresh_ <= time) {
    if (open_banks_ == 0 && time - next_refresh_ >= 2 * timing_.refi) {
      // With every bank closed, only the last rounds leave a trace.
      round_start_ += ((time - next_refresh_) / timing_.refi - 1) * timing_.refi;
      next_refresh_ = due_time();
    } else if (refreshes_singly()) {
      refresh_one_bank();
    } else {
      refresh_all_banks();
    }
  }
}

bool DdrDevice::is_at_work(unsigned index) const {
  return banks_[index].last_wanted >= next_refresh_ - timing_.ras - timing_.rp;
}

// Traffic that goes round the banks returns next to the quarter that it left longest ago. Those
// were last wanted before the time that this returns.
DdrCycle DdrDevice::end_of_oldest_quarter() const {
  // An insertion without branches, because the order of the banks cannot be predicted.
  std::array<DdrCycle, DdrSpec::kMostBanks / 4 + 1> oldest{};
  const std::span rising(oldest.data(), bank_count_ / 4 + 1);
  std::ranges::fill(rising, kNever);
  for (const Bank& state : std::span(banks_.data(), bank_count_)) {
    DdrCycle time = state.last_wanted;
    for (DdrCycle& place : rising) {
      const DdrCycle known = place;
      place = std::min(known, time);
      time = std::max(known, time);
    }
  }
  return rising.back();
}

bool DdrDevice::may_be_wanted_soon(unsigned index, DdrCycle oldest_quarter) const {
  const DdrCycle wanted = banks_[index].last_wanted;
  return next_refresh_ - wanted <= timing_.refi && (is_at_work(index) || wanted < oldest_quarter);
}

// The bank that traffic has left last is the least likely to be wanted soon.
unsigned DdrDevice::bank_to_refresh(DdrCycle oldest_quarter) const {
  unsigned best = 0;
  std::tuple best_fitness(false, false, std::numeric_limits<DdrCycle>::min());
  for (unsigned index = 0; index < bank_count_; ++index) {
    if (refreshed_[index]) continue;
    const std::tuple fitness(!may_be_wanted_soon(index, oldest_quarter), !is_at_work(index),
                             banks_[index].last_wanted);
    if (fitness <= best_fitness) continue;
    best = index;
    best_fitness = fitness;
  }
  return best;
}

void DdrDevice::refresh_one_bank() {
  const DdrCycle oldest_quarter = end_of_oldest_quarter();
  const unsigned index = bank_to_refresh(oldest_quarter);
  // It waits for a better moment, but for no longer than a round.
  if (may_be_wanted_soon(index, oldest_quarter) && next_refresh_ - due_time() < timing_.refi) {
    next_refresh_ += timing_.ras + timing_.rp;
    return;
  }
  Bank& state = banks_[index];
  if (state.open_row != kClosed) {
    // It holds up no other precharge, since the fast-forward may still place one before it.
    const DdrCycle others_ready = precharge_ready_;
    precharge(index, std::max(next_refresh_, state.row_ready));
    precharge_ready_ = others_ready;
  }
  state.row_ready = std::max(state.row_ready, next_refresh_) + timing_.rfc_pb;
  if (refreshed_.set(index).count() == bank_count_) {
    refreshed_.reset();
    round_start_ += timing_.refi;
  }
  // Late ones catch up one after the other.
  next_refresh_ =
      std::max(due_time(), next_refresh_ + std::min(timing_.rfc_pb, timing_.refi / bank_count_));
}

void DdrDevice::refresh_all_banks() {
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
  round_start_ += timing_.refi;
  next_refresh_ = due_time();
}

}  // namespace cimsim
