#include "sim/timing/ddr/scheduler.h"

#include <bit>

namespace cimsim {
namespace {

/// Younger row hits may hold up an older miss until the row has served this many accesses.
constexpr Count kRowHitCap = 4;
/// Idle banks are given writes once the buffer is more than this part full.
constexpr Count kIdleBatchDivisor = 4;

constexpr int kActionBits = 2;
constexpr int kTimeShift = kActionBits + 6;
constexpr unsigned kTurnMask = DdrSpec::kMostBanks - 1;
static_assert(DdrSpec::kMostBanks == 64, "a set of banks is one word");

DdrCycle time_of(Count choice) { return choice >> kTimeShift; }
std::uint64_t only(unsigned bank) { return std::uint64_t{1} << bank; }
unsigned lowest(std::uint64_t banks) { return static_cast<unsigned>(std::countr_zero(banks)); }

}  // namespace

DdrScheduler::DdrScheduler(const DdrSpec& spec, RequestTable& requests)
    : device_(spec),
      requests_(&requests),
      capacity_{spec.read_queue, spec.write_queue},
      bank_capacity_(spec.bank_queue),
      other_bus_delay_(spec.dual_command ? 0 : 1),
      banks_(static_cast<std::size_t>(spec.bank_groups * spec.banks_per_group)) {}

// Nearly all of the model's host time is spent below this function and `advance`.
[[gnu::flatten]] DdrCycle DdrScheduler::push(unsigned bank, Burst burst, DdrCycle time) {
  const Direction way = burst.way();
  if (way == kRead && batch_just_ended_) move_on(move_clock_);
  while (waiting_[way] == capacity_[way]) issue(choose());
  if (time > std::min(column_clock_, row_clock_)) {
    advance(time - 1);
    column_clock_ = std::max(column_clock_, time);
    row_clock_ = std::max(row_clock_, time);
  }
  if (waiting_[way] + 1 == capacity_[way]) time = std::max(time, move_clock_);

  if (way == kRead && batch_left_ == 0 && ((full_ | with_waiting_[kRead]) & only(bank)) == 0) {
    move_clock_ = std::max(move_clock_, time) + 1;
    enqueue(bank, burst);
    return time;
  }
  banks_[bank].waiting[way].push(burst);
  with_waiting_[way] |= only(bank);
  ++waiting_[way];
  if (way == kWrite) last_write_ = time;
  if (batch_left_ == 0 && waiting_[kWrite] == capacity_[kWrite]) batch_left_ = waiting_[kWrite];
  move_on(time);
  return time;
}

[[gnu::flatten, gnu::noinline]] void DdrScheduler::advance(DdrCycle time, DdrCycle quiet_since) {
  if (batch_just_ended_) move_on(move_clock_);
  while (true) {
    if (busy_ == 0) {
      const DdrCycle start = idle_batch_start(quiet_since);
      if (start > time) break;
      start_write_batch(start);
    }
    const Choice choice = choose();
    if (time_of(choice) > time) break;
    issue(choice);
  }
  refresh_until(time);
}

DdrCycle DdrScheduler::next_command(DdrCycle quiet_since) const {
  if (batch_just_ended_) return column_clock_;
  return busy_ == 0 ? idle_batch_start(quiet_since) : time_of(choose());
}

bool DdrScheduler::holds_any_up_to(Count serial, bool writes_too) const {
  const auto holds = [serial](const Ring<Burst>& bursts) {
    return !bursts.empty() && bursts[0].serial() <= serial;
  };
  for (BankSet left = busy_ | with_waiting_[kWrite]; left != 0; left &= left - 1) {
    const BankQueue& own = banks_[lowest(left)];
    if (holds(own.queue) || holds(own.waiting[kRead]) ||
        (writes_too && holds(own.waiting[kWrite]))) {
      return true;
    }
  }
  return false;
}

void DdrScheduler::drain(DdrCycle time, bool writes_too) {
  while (busy_ != 0 || (writes_too && waiting_[kWrite] > 0)) {
    if (busy_ == 0) start_write_batch(time);
    issue(choose());
  }
}

/// Of the banks that want this action. None can act before `floor`.
template <class Ready>
DdrScheduler::Choice DdrScheduler::first_of(Action action, DdrCycle floor, Ready ready) const {
  DdrCycle best = kNever;
  unsigned best_turn = 0;
  for (BankSet left = std::rotr(wanting_[action], static_cast<int>(turn_)); left != 0;
       left &= left - 1) {
    const unsigned turn = lowest(left);
    const DdrCycle time = ready((turn + turn_) & kTurnMask);
    if (time <= floor) return (floor << kTimeShift) | (turn << kActionBits) | action;
    if (time < best) {
      best = time;
      best_turn = turn;
    }
  }
  return (best << kTimeShift) | (best_turn << kActionBits) | action;
}

/// Some bank has work.
DdrScheduler::Choice DdrScheduler::choose() const {
  Choice best = kNever << kTimeShift;
  const auto consider = [&](Action action, DdrCycle clock, DdrCycle limit, auto ready) {
    if (wanting_[action] == 0) return;
    const DdrCycle floor = std::max(clock, limit);
    if (floor <= time_of(best)) best = std::min(best, first_of(action, floor, ready));
  };
  consider(kReadHit, column_clock_, device_.column_ready(kRead),
           [this](unsigned bank) { return device_.column_ready(kRead, bank); });
  consider(kWriteHit, column_clock_, device_.column_ready(kWrite),
           [this](unsigned bank) { return device_.column_ready(kWrite, bank); });
  consider(kActivate, row_clock_, device_.activate_ready(),
           [this](unsigned bank) { return device_.activate_ready(bank); });
  consider(kPrecharge, row_clock_, device_.precharge_ready(),
           [this](unsigned bank) { return device_.precharge_ready(bank); });
  return best;
}

/// Or does a refresh, if one comes first.
void DdrScheduler::issue(Choice choice) {
  const DdrCycle time = time_of(choice);
  if (time >= device_.next_refresh()) {
    refresh_until(device_.next_refresh());
    return;
  }
  const unsigned bank = (static_cast<unsigned>(choice >> kActionBits) + turn_) & kTurnMask;
  const auto action = static_cast<Action>(choice & ((1 << kActionBits) - 1));
  turn_ = (bank + 1) & kTurnMask;
  if (action >= kReadHit) {
    issue_column(bank, action == kReadHit ? kRead : kWrite, time);
  } else {
    issue_row_command(bank, action, time);
  }
}

void DdrScheduler::issue_column(unsigned bank, Direction way, DdrCycle time) {
  BankQueue& own = banks_[bank];
  const DdrDevice::Bank& state = device_.bank(bank);
  Count position = 0;
  while (own.queue[position].row() != state.open_row || own.queue[position].way() != way)
    ++position;
  requests_->count_bursts(own.queue[position].request(), 1, state.accesses == 0 ? 1 : 0,
                          time + device_.latency(way));
  own.queue.remove(position);
  device_.access(bank, way, 1, time);
  column_clock_ = time + 1;
  row_clock_ = std::max(row_clock_, time + other_bus_delay_);

  if (--own.hits[way] == 0) wanting_hit(way) &= ~only(bank);
  full_ &= ~only(bank);
  if (own.queue.empty()) {
    busy_ &= ~only(bank);
  } else if (own.queue[0].row() != state.open_row) {
    update_row_wish(bank);
  }
  move_on(time);
}

void DdrScheduler::issue_row_command(unsigned bank, Action action, DdrCycle time) {
  if (action == kActivate) {
    const Burst& oldest = banks_[bank].queue[0];
    device_.activate(bank, oldest.row(), time);
    requests_->count_activate(oldest.request());
  } else {
    device_.precharge(bank, time);
  }
  row_clock_ = time + 1;
  column_clock_ = std::max(column_clock_, time + other_bus_delay_);
  count_hits(bank);
}

void DdrScheduler::refresh_until(DdrCycle time) {
  if (time < device_.next_refresh()) return;
  device_.refresh_until(time);
  for (BankSet left = busy_; left != 0; left &= left - 1) count_hits(lowest(left));
}

/// When the buffered writes move on, if the banks have nothing else to do.
DdrCycle DdrScheduler::idle_batch_start(DdrCycle quiet_since) const {
  if (waiting_[kWrite] == 0) return kNever;
  const bool enough = waiting_[kWrite] > capacity_[kWrite] / kIdleBatchDivisor;
  return std::max({column_clock_ - 1, bus_taken_until_, last_write_, enough ? 0 : quiet_since});
}

void DdrScheduler::start_write_batch(DdrCycle time) {
  refresh_until(time);
  batch_left_ = waiting_[kWrite];
  move_on(time);
}

/// Moves waiting bursts on, oldest first, while their banks' queues have room.
void DdrScheduler::move_on(DdrCycle time) {
  batch_just_ended_ = false;
  while (true) {
    const Direction way = batch_left_ > 0 ? kWrite : kRead;
    const BankSet able = with_waiting_[way] & ~full_;
    if (able == 0) return;
    const unsigned bank = oldest_waiting(able, way);
    Ring<Burst>& waiting = banks_[bank].waiting[way];
    move_clock_ = std::max(move_clock_, time) + 1;
    enqueue(bank, waiting[0]);
    waiting.remove(0);
    if (waiting.empty()) with_waiting_[way] &= ~only(bank);
    --waiting_[way];
    if (way == kWrite && --batch_left_ == 0) {
      batch_just_ended_ = true;
      return;
    }
  }
}

unsigned DdrScheduler::oldest_waiting(BankSet banks, Direction way) const {
  const auto serial = [&](unsigned bank) { return banks_[bank].waiting[way][0].serial(); };
  unsigned oldest = lowest(banks);
  while ((banks &= banks - 1) != 0) {
    if (serial(lowest(banks)) < serial(oldest)) oldest = lowest(banks);
  }
  return oldest;
}

void DdrScheduler::enqueue(unsigned bank, Burst burst) {
  BankQueue& own = banks_[bank];
  const bool was_idle = own.queue.empty();
  own.queue.push(burst);
  if (own.queue.size() == bank_capacity_) full_ |= only(bank);
  if (was_idle) {
    busy_ |= only(bank);
    device_.hold(bank, move_clock_);
  }
  const bool hit = burst.row() == device_.bank(bank).open_row;
  if (hit) {
    ++own.hits[burst.way()];
    wanting_hit(burst.way()) |= only(bank);
  }
  if (hit ? (wanting_[kPrecharge] & only(bank)) != 0 : was_idle) update_row_wish(bank);
}

void DdrScheduler::count_hits(unsigned bank) {
  BankQueue& own = banks_[bank];
  const Count open_row = device_.bank(bank).open_row;
  own.hits = {};
  wanting_[kReadHit] &= ~only(bank);
  wanting_[kWriteHit] &= ~only(bank);
  for (Count i = 0; open_row != DdrDevice::kClosed && i < own.queue.size(); ++i) {
    if (own.queue[i].row() != open_row) continue;
    ++own.hits[own.queue[i].way()];
    wanting_hit(own.queue[i].way()) |= only(bank);
  }
  update_row_wish(bank);
}

/// The bank has work.
void DdrScheduler::update_row_wish(unsigned bank) {
  const BankQueue& own = banks_[bank];
  const DdrDevice::Bank& state = device_.bank(bank);
  wanting_[kActivate] &= ~only(bank);
  wanting_[kPrecharge] &= ~only(bank);
  if (state.open_row == DdrDevice::kClosed) {
    wanting_[kActivate] |= only(bank);
  } else if (own.queue[0].row() != state.open_row &&
             (own.hits[kRead] + own.hits[kWrite] == 0 || state.accesses >= kRowHitCap)) {
    wanting_[kPrecharge] |= only(bank);
  }
}

}  // namespace cimsim
