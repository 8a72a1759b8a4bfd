#include "sim/timing/record/recorder.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "common/arithmetic.h"
#include "mapper/program/command_names.h"

namespace cimsim {
namespace {

void add(Tally& total, const Tally& part) {
  total.cycles += part.cycles;
  for (std::size_t i = 0; i < total.time.size(); ++i) total.time[i] += part.time[i];
  total.traffic += part.traffic;
  total.ddr_bus_bytes += part.ddr_bus_bytes;
  total.spill_count += part.spill_count;
  total.eviction_bytes += part.eviction_bytes;
  total.sram_peak = std::max(total.sram_peak, part.sram_peak);
  total.array_write_bytes += part.array_write_bytes;
  total.executed_macs += part.executed_macs;
  total.recomputed_macs += part.recomputed_macs;
  total.commands += part.commands;
  total.actions += part.actions;
}

}  // namespace

Recorder::Recorder(const Arch& arch, const SimulationOptions& options)
    : options_(&options),
      burst_(arch.ddr.burst),
      groups_(static_cast<std::size_t>(options.group_count)),
      ops_(static_cast<std::size_t>(options.op_count)),
      sampler_(arch) {
  if (options.dram_trace != nullptr) traces_.push_back(make_dram_trace(arch, options));
  if (options.timeline != nullptr) traces_.push_back(make_timeline(arch, options));
  if (options.vcd != nullptr) traces_.push_back(make_waveform(arch, options));
}

void Recorder::admitted(const Job& job) {
  ensure(job.group >= 0 && job.group < std::ssize(groups_), "a command names an unknown group");
  ensure(job.op >= kNone && job.op < std::ssize(ops_), "a command names an unknown operator");
  if (job.computes()) group(job).cores = std::max(group(job).cores, job.first_core + 1);
}

void Recorder::started(Job& job, Cycles now) {
  Group& own = group(job);
  own.tally.sram_peak = std::max(own.tally.sram_peak, occupancy_);
  split_.advance(now);
  split_.started(job, own.cores);
  for (const auto& trace : traces_) trace->started(job, now);
}

void Recorder::ended(const Job& job, Cycles now) {
  split_.advance(now);
  split_.ended(job, now);
  Group& own = group(job);
  own.end = end_ = now;
  own.shares_at_end = split_.shares();

  Tally& tally = own.tally;
  ++tally.commands;
  tally.sram_peak = std::max(tally.sram_peak, occupancy_);
  if (job.kind == CommandKind::release && job.evicts) ++tally.spill_count;
  if (job.ddr_bytes > Bytes(0)) {
    tally.traffic[job.transfer.cause] += job.ddr_bytes - job.transfer.repeated;
    tally.traffic[job.transfer.repeat_cause] += job.transfer.repeated;
    tally.eviction_bytes += job.transfer.eviction_bytes;
  }
  count_core_work(job);
  for (const auto& trace : traces_) trace->ended(job, now);
}

void Recorder::count_core_work(const Job& job) {
  Tally& tally = group(job).tally;
  tally.executed_macs += job.macs;
  tally.recomputed_macs += job.recomputed_macs;
  tally.array_write_bytes += job.array_write_bytes;
  tally.actions.core += job.actions;
  if (job.op == kNone) return;
  OpTally& op = ops_[static_cast<std::size_t>(job.op)];
  op.busy += job.busy * job.cores;
  op.executed_macs += job.macs;
  op.recomputed_macs += job.recomputed_macs;
  op.array_write_bytes += job.array_write_bytes;
  op.actions += job.actions;
}

void Recorder::occupancy_changed(Bytes occupancy, Cycles now) {
  occupancy_ = occupancy;
  sampler_.set_occupancy(occupancy, now);
  for (const auto& trace : traces_) trace->occupancy_changed(occupancy, now);
}

void Recorder::chunk_sent(const Job& job, std::span<const StridedRuns> runs, Cycles now) {
  split_.advance(now);
  split_.add_chunks(Activity::ddr, 1);
  for (const auto& trace : traces_) trace->chunk_sent(job, runs, now);
}

void Recorder::chunk_left_memory(Activity held_by, Cycles now) {
  split_.advance(now);
  split_.add_chunks(Activity::ddr, -1);
  split_.add_chunks(held_by, 1);
}

void Recorder::request_served(int group, bool write, Bytes bytes, const DdrActions& actions,
                              Cycles sent, Cycles now) {
  groups_[static_cast<std::size_t>(group)].tally.actions.ddr += actions;
  sampler_.add_traffic(write, bytes, sent, now);
}

void Recorder::chunk_arrived(Activity held_by, Cycles now) {
  split_.advance(now);
  split_.add_chunks(held_by, -1);
  for (const auto& trace : traces_) trace->chunk_arrived(now);
}

std::string Recorder::describe(const Job& job) const {
  const std::string_view group_name = name_at(options_->group_names, job.group);
  return fmt::format("command {} ({}, group {}{}{})", job.id, name(job.kind), job.group,
                     group_name.empty() ? "" : " ", group_name);
}

/// A group lasts from the end of the one before it to the end of its last command, and takes the
/// DDR's refreshes and open time in proportion.
void Recorder::close_groups(const DdrActions& background) {
  const auto refreshes_by = [&](Cycles time) {
    return scale(background.refreshes, time.value(), end_.value());
  };
  const Group none;
  const Group* before = &none;
  for (Group& own : groups_) {
    Tally& tally = own.tally;
    DdrActions& ddr = tally.actions.ddr;
    tally.ddr_bus_bytes = burst_ * (ddr.read_bursts + ddr.write_bursts);
    if (own.end <= before->end) continue;
    tally.cycles = own.end - before->end;
    TimeSplit::Shares shares = own.shares_at_end;
    for (std::size_t i = 0; i < shares.size(); ++i) shares[i] -= before->shares_at_end[i];
    tally.time = apportion(shares, tally.cycles);
    ddr.refreshes = refreshes_by(own.end) - refreshes_by(before->end);
    ddr.open_time = background.open_time * (tally.cycles / end_);
    before = &own;
  }
}

Counters Recorder::finish(Cycles end, const DdrActions& background) {
  if (end > end_) {
    std::size_t index = groups_.size() - 1;
    while (groups_[index].tally.commands == 0) --index;
    Group& last = groups_[index];
    last.shares_at_end = split_.shares();
    last.shares_at_end[static_cast<std::size_t>(Activity::ddr)] += (end - end_).real();
    last.end = end_ = end;
  }
  close_groups(background);
  Counters counters;
  for (const Group& own : groups_) {
    counters.groups.push_back(own.tally);
    add(counters.total, own.tally);
  }
  counters.ops = ops_;
  sampler_.finish(end_, counters);
  for (const auto& trace : traces_) trace->finish(counters);
  return counters;
}

}  // namespace cimsim
