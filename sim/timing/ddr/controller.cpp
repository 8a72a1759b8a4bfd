#include "sim/timing/ddr/controller.h"

#include <fmt/core.h>

#include <iterator>

#include "common/arithmetic.h"

namespace cimsim {
namespace {

/// How many queues' worth of bursts must lie between a fast-forwarded one and the last turnaround,
/// and the last visit to another row of its bank. Nearer than that, a controller reorders them.
constexpr Count kQueuesFromTurnaround = 2;
constexpr Count kQueuesFromConflict = 3;
/// Two masters bring both, and each return to the fast-forward loses a little overlap.
constexpr Count kQueuesFromOtherMaster = 8;
/// While a run waits for scattered bursts to leave, each channel gets this many between looks.
constexpr Count kBurstsBetweenLooks = 8;

/// Where a run cannot keep the bus busy by itself, its speed depends on reordering.
bool runs_fill_the_bus(const DdrSpec& spec, const AddressMap& map) {
  const Count gap = std::max(spec.burst_cycles, spec.timing.ccd_s);
  const Count groups = map.interleaved(AddressField::group);
  const bool groups_suffice = spec.bank_groups == 1 || groups * gap >= spec.timing.ccd_l;
  const bool groups_alternate = groups == 1 || map.interleaved(AddressField::bank) == 1;
  return groups_suffice && groups_alternate && map.interleaved(AddressField::row) == 1;
}

}  // namespace

DdrController::DdrController(const DdrSpec& spec, FastForward fast_forward)
    : spec_(spec),
      map_(spec),
      reach_(fast_forward == FastForward::on && runs_fill_the_bus(spec, map_)
                 ? std::max(spec.read_queue, spec.write_queue)
                 : 0),
      unsettled_(kQueuesFromTurnaround * reach_ * spec.channels) {
  channels_.reserve(static_cast<std::size_t>(spec.channels));
  for (Count i = 0; i < spec.channels; ++i) {
    channels_.push_back({DdrScheduler(spec, requests_), DdrFastForward(spec, requests_)});
  }
}

unsigned DdrController::accept(std::span<const StridedRuns> all_runs, Direction way, DdrCycle time,
                               bool of_others) {
  if (time > feed_time_) advance(time - 1);
  feed_time_ = std::max(feed_time_, time);
  Count bursts = 0;
  for (const StridedRuns& strided : all_runs) bursts += count_bursts(strided);
  ensure(bursts > 0, "a DDR request is empty");
  const Count all_queues = reach_ * spec_.channels;
  if (way != way_) unsettled_ = std::max(unsettled_, kQueuesFromTurnaround * all_queues);
  if (of_others != of_others_) unsettled_ = kQueuesFromOtherMaster * all_queues;
  way_ = way;
  of_others_ = of_others;
  const Owner owner{requests_.open(way, bursts), way};
  for (const StridedRuns& strided : all_runs) {
    for (Count run = 0; run < strided.runs; ++run) {
      const Count address = strided.address + run * strided.stride;
      feed_run(map_.burst_at(address), map_.burst_at(address + strided.run.value() - 1) + 1, owner);
    }
  }
  return owner.request;
}

Count DdrController::count_bursts(const StridedRuns& strided) const {
  const Count last = strided.address + (strided.runs - 1) * strided.stride;
  const Count end = std::max(strided.address, last) + strided.run.value();
  if (std::min(strided.address, last) < 0 || end > spec_.capacity().value()) {
    throw InternalError(fmt::format("a transfer at address {} leaves the DDR's {} bytes",
                                    strided.address, spec_.capacity().value()));
  }
  const auto bursts_in_run = [&](Count address) {
    return map_.burst_at(address + strided.run.value() - 1) - map_.burst_at(address) + 1;
  };
  if (map_.burst_at(strided.stride) * spec_.burst.value() == strided.stride) {
    return strided.runs * bursts_in_run(strided.address);
  }
  Count bursts = 0;
  for (Count run = 0; run < strided.runs; ++run) {
    bursts += bursts_in_run(strided.address + run * strided.stride);
  }
  return bursts;
}

/// A run is fast-forwarded only where order cannot matter: it fills the queues by itself, and is
/// far from any turnaround and any other row of its banks.
void DdrController::feed_run(Count first, Count end, Owner owner) {
  // An unaligned run starts in the burst where the one before it ended.
  if (first != streak_end_ && first != streak_end_ - 1) streak_first_ = first;
  streak_end_ = end;
  const Count all_queues = reach_ * spec_.channels;
  const Count settled = first + unsettled_;
  unsettled_ = std::max<Count>(unsettled_ - (end - first), 0);
  const bool is_long =
      end - streak_first_ >= all_queues && reach_ > 0 && end - first >= map_.interleave().value();
  if (!is_long || settled > first) {
    const Count stop = is_long ? std::min(settled, end) : end;
    feed_bursts(first, stop, owner);
    last_scattered_ = serial_;
    first = stop;
  }
  const Divisor& stripe = map_.stripe();
  while (first < end) {
    const Count stop = std::min(end, first - stripe.remainder(first) + stripe.value());
    feed_stripe(first, stop, owner);
    first = stop;
  }
}

void DdrController::feed_bursts(Count first, Count end, Owner owner) {
  for (; first < end; ++first) {
    const DdrLocation place = map_.locate(first);
    Channel& channel = channels_[place.channel];
    const Burst burst(place.row, ++serial_, owner.request, owner.way);
    channel.visits[place.bank] = {place.row, ++channel.fed};
    feed_time_ = channel.scheduler.push(place.bank, burst, feed_time_);
  }
}

/// A long run would overtake scattered bursts, so it goes step by step until they have left.
void DdrController::feed_stripe(Count first, Count end, Owner owner) {
  while (first < end) {
    if (!divide_into_sweeps(first, end, owner)) {
      feed_bursts(first, end, owner);
      last_scattered_ = serial_;
      return;
    }
    if (queues_are_orderly(owner.way)) {
      fast_forward_sweeps();
      return;
    }
    const Count stop = std::min(end, first + kBurstsBetweenLooks * std::ssize(swept_));
    feed_bursts(first, stop, owner);
    first = stop;
  }
}

/// The bursts lie within one stripe. False if a bank has lately been asked for another row.
bool DdrController::divide_into_sweeps(Count first, Count end, Owner owner) {
  for (Channel* channel : swept_) channel->sweep.banks.clear();
  swept_.clear();
  const Count rounds = map_.interleave().quotient(end - first);
  const Count extra = map_.interleave().remainder(end - first);
  for (Count turn = 0; turn < std::min(end - first, map_.interleave().value()); ++turn) {
    const DdrLocation place = map_.locate(first + turn);
    Channel& channel = channels_[place.channel];
    const Visit& last = channel.visits[place.bank];
    if (last.row != place.row && channel.fed - last.fed < kQueuesFromConflict * reach_)
      return false;
    RowSweep& sweep = channel.sweep;
    if (sweep.banks.empty()) {
      swept_.push_back(&channel);
      sweep.row = place.row;
      sweep.bursts = 0;
      sweep.request = owner.request;
      sweep.way = owner.way;
    }
    sweep.banks.push_back(place.bank);
    sweep.bursts += rounds + (turn < extra ? 1 : 0);
  }
  return true;
}

bool DdrController::queues_are_orderly(Direction way) {
  return std::ranges::none_of(swept_, [&](Channel* channel) {
    if (channel->scheduler.empty()) return false;
    channel->scheduler.advance(feed_time_ - 1);
    return channel->scheduler.holds_any_up_to(last_scattered_, way == kWrite);
  });
}

void DdrController::fast_forward_sweeps() {
  const DdrCycle offered = feed_time_;
  for (Channel* channel : swept_) {
    const RowSweep& sweep = channel->sweep;
    DdrScheduler& scheduler = channel->scheduler;
    scheduler.drain(offered, sweep.way == kWrite);
    feed_time_ =
        std::max(feed_time_, channel->fast_forward.serve(scheduler.device(), sweep, offered));
    scheduler.bus_taken_until(channel->fast_forward.last_command());
    channel->fed += sweep.bursts;
    for (const unsigned bank : sweep.banks) channel->visits[bank] = {sweep.row, channel->fed};
  }
}

void DdrController::advance(DdrCycle time) {
  if (requests_.all_served()) return;
  for (Channel& channel : channels_) channel.scheduler.advance(time, feed_time_);
}

DdrCycle DdrController::earliest_finish() const {
  if (requests_.all_served()) return kNever;
  DdrCycle next = kNever;
  for (const Channel& channel : channels_) {
    next = std::min(next, channel.scheduler.next_command(feed_time_));
  }
  const DdrDevice& device = channels_.front().scheduler.device();
  const Count on_one_channel = ceil_div(requests_.fewest_bursts_left(), spec_.channels);
  return next + (on_one_channel - 1) * device.burst_gap() +
         std::min(device.latency(kRead), device.latency(kWrite));
}

DdrActions DdrController::background(DdrCycle end) {
  Count open_cycles = 0;
  for (Channel& channel : channels_) {
    channel.scheduler.advance(end);
    open_cycles += channel.scheduler.device().open_cycles(end);
  }
  return {.refreshes = end / spec_.timing.refi * spec_.channels,
          .open_time = spec_.clock_period * static_cast<double>(open_cycles)};
}

}  // namespace cimsim
