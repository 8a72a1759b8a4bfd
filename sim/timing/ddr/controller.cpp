#include "sim/timing/ddr/controller.h"

#include <fmt/core.h>

#include "common/arithmetic.h"

namespace cimsim {
namespace {

/// A run is long if it fills a channel's queue, for then little can overtake it. Where a run cannot
/// keep the bus busy by itself, its speed depends on reordering, and none is long.
Count long_run(const DdrSpec& spec, const AddressMap& map, FastForward fast_forward) {
  const Count gap = std::max(spec.burst_cycles, spec.timing.ccd_s);
  const Count groups = map.interleaved(AddressField::group);
  const bool fills_bus = spec.bank_groups == 1 || groups * gap >= spec.timing.ccd_l;
  const bool groups_alternate = groups == 1 || map.interleaved(AddressField::bank) == 1;
  if (fast_forward == FastForward::off || !fills_bus || !groups_alternate ||
      map.interleaved(AddressField::row) > 1) {
    return kNever;
  }
  return std::max(spec.read_queue, spec.write_queue) * map.interleaved(AddressField::channel);
}

}  // namespace

DdrController::DdrController(const DdrSpec& spec, FastForward fast_forward)
    : spec_(spec), map_(spec), long_run_(long_run(spec, map_, fast_forward)) {
  for (Count i = 0; i < spec.channels; ++i) {
    channels_.push_back({DdrScheduler(spec, requests_), DdrStreamer(spec, requests_), {}});
  }
}

int DdrController::accept(std::span<const StridedRuns> pieces, bool write, DdrCycle time) {
  if (time > feed_time_) advance(time);
  feed_time_ = std::max(feed_time_, time);
  Count bursts = 0;
  for (const StridedRuns& piece : pieces) bursts += count_bursts(piece);
  ensure(bursts > 0, "a DDR request is empty");
  const Burst burst{.request = requests_.open(bursts), .write = write};
  for (const StridedRuns& piece : pieces) {
    for (Count run = 0; run < piece.runs; ++run) {
      const Count address = piece.address + run * piece.stride;
      feed_run(map_.burst_at(address), map_.burst_at(address + piece.run.value() - 1) + 1, burst);
    }
  }
  return burst.request;
}

Count DdrController::count_bursts(const StridedRuns& piece) const {
  const Count last = piece.address + (piece.runs - 1) * piece.stride;
  const Count end = std::max(piece.address, last) + piece.run.value();
  if (std::min(piece.address, last) < 0 || end > spec_.capacity().value()) {
    throw InternalError(fmt::format("a transfer at address {} leaves the DDR's {} bytes",
                                    piece.address, spec_.capacity().value()));
  }
  Count bursts = 0;
  for (Count run = 0; run < piece.runs; ++run) {
    const Count address = piece.address + run * piece.stride;
    bursts += map_.burst_at(address + piece.run.value() - 1) - map_.burst_at(address) + 1;
  }
  return bursts;
}

void DdrController::feed_run(Count first, Count end, Burst burst) {
  // An unaligned run starts in the burst where the one before it ended.
  const bool continues = first == streak_end_ || first == streak_end_ - 1;
  if (!continues || burst.write != streak_writes_) streak_first_ = first;
  streak_end_ = end;
  streak_writes_ = burst.write;
  burst.sequential = end - streak_first_ >= long_run_ && end - first >= map_.interleave().value();

  while (first < end) {
    if (burst.sequential && can_stream(first)) {
      const Divisor& stripe = map_.stripe();
      const Count stop = std::min(end, first - stripe.remainder(first) + stripe.value());
      stream(first, stop, burst);
      first = stop;
    } else {
      feed_burst(first++, burst);
    }
  }
}

void DdrController::feed_burst(Count index, Burst burst) {
  const DdrLocation place = map_.locate(index);
  burst.row = place.row;
  feed_time_ = channel(place.channel).scheduler.push(place.bank, burst, feed_time_);
}

/// A run would overtake scattered bursts, so it goes step by step until they have left.
bool DdrController::can_stream(Count first) {
  const auto is_clear = [this](Channel& target) {
    if (!requests_.all_served()) target.scheduler.advance(feed_time_);
    return !target.scheduler.has_scattered_bursts();
  };
  if (map_.interleaved(AddressField::channel) > 1) return std::ranges::all_of(channels_, is_clear);
  return is_clear(channel(map_.locate(first).channel));
}

/// The bursts lie within one stripe.
void DdrController::stream(Count first, Count end, const Burst& burst) {
  const Count rounds = map_.interleave().quotient(end - first);
  const Count extra = map_.interleave().remainder(end - first);
  for (Count turn = 0; turn < std::min(end - first, map_.interleave().value()); ++turn) {
    const DdrLocation place = map_.locate(first + turn);
    RowSweep& sweep = channel(place.channel).sweep;
    if (sweep.banks.empty()) {
      swept_channels_.push_back(place.channel);
      sweep.row = place.row;
      sweep.bursts = 0;
      sweep.request = burst.request;
      sweep.write = burst.write;
    }
    sweep.banks.push_back(place.bank);
    sweep.bursts += rounds + (turn < extra ? 1 : 0);
  }
  const DdrCycle offered = feed_time_;
  for (const int index : swept_channels_) {
    auto& [scheduler, streamer, sweep] = channel(index);
    scheduler.drain(burst.write);
    feed_time_ = std::max(feed_time_, streamer.serve(scheduler.device(), sweep, offered));
    scheduler.bus_taken_until(streamer.last_command());
    sweep.banks.clear();
  }
  swept_channels_.clear();
}

void DdrController::advance(DdrCycle time) {
  if (requests_.all_served()) return;
  for (Channel& each : channels_) each.scheduler.advance(time, feed_time_);
}

DdrCycle DdrController::earliest_finish() {
  if (requests_.all_served()) return kNever;
  DdrCycle next = kNever;
  for (Channel& each : channels_) next = std::min(next, each.scheduler.next_command(feed_time_));
  const DdrDevice& device = channels_.front().scheduler.device();
  const Count on_one_channel = ceil_div(requests_.fewest_bursts_left(), spec_.channels);
  return next + (on_one_channel - 1) * device.burst_gap() +
         std::min(device.latency(false), device.latency(true));
}

DdrActions DdrController::background(DdrCycle end) {
  Count open_cycles = 0;
  for (Channel& each : channels_) {
    each.scheduler.advance(end);
    open_cycles += each.scheduler.device().open_cycles(end);
  }
  return {.refreshes = end / spec_.timing.refi * spec_.channels,
          .open_time = spec_.clock_period * static_cast<double>(open_cycles)};
}

}  // namespace cimsim
