#include "sim/timing/ddr/scheduler.h"

#include <bit>

namespace cimsim {
namespace {

constexpr std::size_t kRead = 0;
constexpr std::size_t kWrite = 1;
/// Younger row hits may hold up an older miss until the row has served this many accesses.
constexpr Count kRowHitCap = 4;
/// Idle banks are given writes once the buffer is more than this part full.
constexpr Count kIdleBatchDivisor = 4;

std::size_t direction(const Burst& burst) { return burst.write ? kWrite : kRead; }

}  // namespace

DdrScheduler::DdrScheduler(const DdrSpec& spec, RequestTable& requests)
    : device_(spec),
      requests_(&requests),
      capacity_{spec.read_queue, spec.write_queue},
      bank_capacity_(spec.bank_queue),
      dual_command_(spec.dual_command) {
  for (int bank = 0; bank < spec.bank_groups * spec.banks_per_group; ++bank) {
    banks_.push_back({.group = device_.bank(bank).group});
  }
  turn_bits_ = static_cast<int>(std::bit_width(banks_.size() - 1));
}

DdrCycle DdrScheduler::push(int bank, const Burst& burst, DdrCycle time) {
  if (time >= std::min(column_clock_, row_clock_)) {
    advance(time);
    hold_until(time + 1);
  }
  const std::size_t way = direction(burst);
  while (waiting_[way] == capacity_[way]) time = std::max(time, step());

  if (!burst.write && !burst.sequential) ++scattered_;
  queue_of(bank).waiting[way].push(burst);
  ++waiting_[way];
  refill(bank);
  if (batch_left_ == 0 && waiting_[kWrite] == capacity_[kWrite]) start_write_batch();
  return time;
}

void DdrScheduler::advance(DdrCycle time, DdrCycle quiet_since) {
  while (true) {
    if (busy_banks_.empty() && waiting_[kWrite] > 0) {
      const DdrCycle start = idle_batch_start(quiet_since);
      if (start > time) break;
      refresh_until(start);
      hold_until(start);
      start_write_batch();
    }
    if (choice().time > time) break;
    step();
  }
  refresh_until(time);
}

DdrCycle DdrScheduler::next_command(DdrCycle quiet_since) {
  if (!busy_banks_.empty()) return choice().time;
  return waiting_[kWrite] > 0 ? idle_batch_start(quiet_since) : kNever;
}

/// When the buffered writes move on, if the banks have nothing else to do.
DdrCycle DdrScheduler::idle_batch_start(DdrCycle quiet_since) const {
  const bool enough = waiting_[kWrite] > capacity_[kWrite] / kIdleBatchDivisor;
  return std::max({column_clock_, bus_taken_until_, enough ? 0 : quiet_since + 1});
}

void DdrScheduler::drain(bool writes_too) {
  while (!busy_banks_.empty() || (writes_too && waiting_[kWrite] > 0)) {
    if (busy_banks_.empty()) start_write_batch();
    step();
  }
}

const DdrScheduler::Choice& DdrScheduler::choice() {
  if (choice_is_stale_) choice_ = choose();
  choice_is_stale_ = false;
  return choice_;
}

/// This is the inner loop of the whole model, so it is written without branches.
DdrScheduler::Choice DdrScheduler::choose() const {
  if (busy_banks_.empty()) return {};
  const int turn_mask = (1 << turn_bits_) - 1;
  const DdrCycle precharge_ready = device_.precharge_ready();
  Count best = std::numeric_limits<Count>::max();
  for (const int bank : busy_banks_) {
    const BankQueue& wish = banks_[static_cast<std::size_t>(bank)];
    const DdrDevice::Group& group = device_.group(wish.group);
    const DdrCycle column = std::min(std::max(wish.column_at[kRead], group.column_ready[kRead]),
                                     std::max(wish.column_at[kWrite], group.column_ready[kWrite]));
    const DdrCycle row = std::min(std::max(wish.activate_at, group.activate_ready),
                                  std::max(wish.precharge_at, precharge_ready));
    const DdrCycle time = std::min(std::max(column, column_clock_), std::max(row, row_clock_));
    best = std::min(best, (time << turn_bits_) | ((bank - turn_) & turn_mask));
  }
  return {best >> turn_bits_, static_cast<int>((best + turn_) & turn_mask)};
}

/// Issues the next command and returns its time. Some bank has work.
DdrCycle DdrScheduler::step() {
  const auto [time, bank] = choice();
  choice_is_stale_ = true;
  if (time >= device_.next_refresh()) {
    const DdrCycle due = device_.next_refresh();
    refresh_until(due);
    return due;
  }
  turn_ = bank + 1;
  const BankQueue& wish = queue_of(bank);
  const DdrDevice::Group& group = device_.group(wish.group);
  const DdrCycle row_at = std::min(wish.activate_at, wish.precharge_at);
  if (row_at <= time && std::max(device_.row_command_ready(bank), row_clock_) <= time) {
    issue_row_command(bank, time);
    return time;
  }
  const Count open_row = device_.bank(bank).open_row;
  Count position = 0;
  while (wish.queue[position].row != open_row ||
         group.column_ready[direction(wish.queue[position])] > time) {
    ++position;
  }
  issue_column(bank, position, time);
  return time;
}

void DdrScheduler::issue_column(int bank, Count position, DdrCycle time) {
  BankQueue& wish = queue_of(bank);
  const Burst burst = wish.queue.take(position);
  --wish.hits[direction(burst)];
  if (!burst.sequential) --scattered_;
  const Count row_hits = device_.bank(bank).accesses > 0 ? 1 : 0;
  requests_->count_bursts(burst.request, burst.write, 1, row_hits,
                          time + device_.latency(burst.write));
  device_.access(bank, burst.write, 1, time);
  device_.occupy_bus(wish.group, burst.write, time);
  column_clock_ = time + 1;
  row_clock_ = std::max(row_clock_, dual_command_ ? time : time + 1);

  if (wish.queue.empty()) {
    *std::ranges::find(busy_banks_, bank) = busy_banks_.back();
    busy_banks_.pop_back();
  }
  update_wishes(bank);
  refill(bank);
}

void DdrScheduler::issue_row_command(int bank, DdrCycle time) {
  if (device_.bank(bank).open_row == DdrDevice::kClosed) {
    const Burst& oldest = queue_of(bank).queue[0];
    device_.activate(bank, oldest.row, time);
    requests_->count_activate(oldest.request);
  } else {
    device_.precharge(bank, time);
  }
  row_clock_ = time + 1;
  column_clock_ = std::max(column_clock_, dual_command_ ? time : time + 1);
  count_hits(bank);
}

void DdrScheduler::refresh_until(DdrCycle time) {
  if (time < device_.next_refresh()) return;
  device_.refresh_until(time);
  for (const int bank : busy_banks_) count_hits(bank);
  choice_is_stale_ = true;
}

void DdrScheduler::hold_until(DdrCycle time) {
  column_clock_ = std::max(column_clock_, time);
  row_clock_ = std::max(row_clock_, time);
  choice_is_stale_ = true;
}

void DdrScheduler::enqueue(int bank, const Burst& burst) {
  BankQueue& wish = queue_of(bank);
  if (wish.queue.empty()) busy_banks_.push_back(bank);
  wish.queue.push(burst);
  if (burst.row == device_.bank(bank).open_row) ++wish.hits[direction(burst)];
  if (burst.write && !burst.sequential) ++scattered_;
  update_wishes(bank);
  choice_is_stale_ = true;
}

/// Moves bursts on to the bank's queue while it has room.
void DdrScheduler::refill(int bank) {
  BankQueue& wish = queue_of(bank);
  while (wish.queue.size() < bank_capacity_) {
    const std::size_t way = batch_left_ > 0 ? kWrite : kRead;
    if (wish.waiting[way].empty()) return;
    enqueue(bank, wish.waiting[way].take());
    --waiting_[way];
    if (way == kWrite && --batch_left_ == 0 && waiting_[kRead] > 0) refill_all();
  }
}

void DdrScheduler::refill_all() {
  for (std::size_t bank = 0; bank < banks_.size(); ++bank) refill(static_cast<int>(bank));
}

void DdrScheduler::start_write_batch() {
  batch_left_ = waiting_[kWrite];
  refill_all();
}

void DdrScheduler::count_hits(int bank) {
  BankQueue& wish = queue_of(bank);
  const Count open_row = device_.bank(bank).open_row;
  wish.hits = {};
  for (Count i = 0; i < wish.queue.size(); ++i) {
    if (wish.queue[i].row == open_row) ++wish.hits[direction(wish.queue[i])];
  }
  update_wishes(bank);
}

void DdrScheduler::update_wishes(int bank) {
  BankQueue& wish = queue_of(bank);
  const DdrDevice::Bank& state = device_.bank(bank);
  wish.column_at[kRead] = wish.hits[kRead] > 0 ? state.column_ready : kNever;
  wish.column_at[kWrite] = wish.hits[kWrite] > 0 ? state.column_ready : kNever;
  wish.activate_at = kNever;
  wish.precharge_at = kNever;
  if (wish.queue.empty() || wish.queue[0].row == state.open_row) return;
  if (state.open_row == DdrDevice::kClosed) {
    wish.activate_at = state.row_ready;
  } else if (wish.hits[kRead] + wish.hits[kWrite] == 0 || state.accesses >= kRowHitCap) {
    wish.precharge_at = state.row_ready;
  }
}

}  // namespace cimsim
