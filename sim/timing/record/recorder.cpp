#include "sim/timing/record/recorder.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "common/arithmetic.h"
#include "mapper/program/command_names.h"
#include "sim/timing/record/mean_round.h"

namespace cimsim {

Recorder::Recorder(const Arch& arch, const SimulationOptions& options)
    : options_(&options),
      kinds_(arch),
      burst_(arch.ddr.burst),
      groups_(static_cast<std::size_t>(options.group_count)),
      ops_(static_cast<std::size_t>(options.op_count)),
      slots_reached_(to_index(kinds_.cores()), kNone),
      sampler_(arch) {
  for (Group& own : groups_) {
    own.tally.kinds.resize(to_index(kinds_.count()));
    own.reach.resize(to_index(kinds_.count()));
  }
  if (options.dram_trace != nullptr) traces_.push_back(make_dram_trace(arch, options));
  if (options.timeline != nullptr) traces_.push_back(make_timeline(arch, options));
  if (options.vcd != nullptr) traces_.push_back(make_waveform(arch, options));
}

void Recorder::admitted(const ActiveCommand& active) {
  ensure(active.group >= 0 && active.group < std::ssize(groups_),
         "a command names an unknown group");
  ensure(active.op >= kNone && active.op < std::ssize(ops_), "a command names an unknown operator");
  if (!active.computes()) return;
  Group& own = group(active);
  const int kind = kinds_.kind_of(active.first_core);
  const Count further =
      std::max<Count>(active.first_core + 1 - kinds_.first_core(kind) - own.reach[kind], 0);
  own.reach[kind] += further;
  own.cores += further;
}

void Recorder::started(ActiveCommand& active, Cycles now) {
  Group& own = group(active);
  own.tally.sram_peak = std::max(own.tally.sram_peak, occupancy_);
  if (!fullest_local_.empty()) {
    own.tally.local_sram_peak = std::max(own.tally.local_sram_peak, *fullest_local_.rbegin());
  }
  split_.advance(now);
  split_.started(active, own.cores);
  for (const auto& trace : traces_) trace->started(active, now);
}

void Recorder::ended(const ActiveCommand& active, Cycles now) {
  split_.advance(now);
  split_.ended(active, now);
  Group& own = group(active);
  own.end = end_ = now;
  own.shares_at_end = split_.shares();

  Tally& tally = own.tally;
  ++tally.commands;
  tally.sram_peak = std::max(tally.sram_peak, occupancy_);
  if (active.kind == CommandKind::release && active.evicts) ++tally.spill_count;
  if (active.ddr_bytes > Bytes(0)) {
    tally.traffic[active.transfer.cause] += active.ddr_bytes - active.transfer.repeated;
    tally.traffic[active.transfer.repeat_cause] += active.transfer.repeated;
    tally.eviction_bytes += active.transfer.eviction_bytes;
    tally.tensor_traffic[active.transfer.tensor] += active.ddr_bytes;
  }
  count_core_work(active);
  for (const auto& trace : traces_) trace->ended(active, now);
}

void Recorder::count_core_work(const ActiveCommand& active) {
  Tally& tally = group(active).tally;
  tally.executed_macs += active.macs;
  tally.recomputed_macs += active.recomputed_macs;
  tally.array_write_bytes += active.array_write_bytes;
  tally.actions.core += active.actions;
  if (active.computes() || active.kind == CommandKind::write_weights) {
    KindTally& kind = tally.kinds[to_index(kinds_.kind_of(active.first_core))];
    if (active.computes()) {
      Count& reached = slots_reached_[to_index(active.first_core)];
      reached = std::max(reached, active.slots_reached);
    }
    kind.executed_macs += active.macs;
    kind.actions += active.actions;
  }
  if (active.op == kNone || !counts_operators_of(active.group)) return;
  OpTally& op = ops_[static_cast<std::size_t>(active.op)];
  op.busy += active.busy * active.cores;
  op.executed_macs += active.macs;
  op.recomputed_macs += active.recomputed_macs;
  op.array_write_bytes += active.array_write_bytes;
  op.sram_bytes +=
      active.to_core + active.from_core + active.local_read.bytes + active.local_write.bytes;
  op.actions += active.actions;
}

void Recorder::occupancy_changed(Bytes occupancy, Cycles now) {
  occupancy_ = occupancy;
  sampler_.set_occupancy(occupancy, now);
  for (const auto& trace : traces_) trace->occupancy_changed(occupancy, now);
}

void Recorder::local_occupancy_changed(const ActiveCommand& active, Bytes occupancy) {
  const auto [before, is_new] = local_occupancy_.try_emplace(active.memory);
  if (!is_new) fullest_local_.erase(fullest_local_.find(before->second));
  fullest_local_.insert(before->second = occupancy);
  Bytes& peak = group(active).tally.local_sram_peak;
  peak = std::max(peak, occupancy);
}

void Recorder::local_access(const ActiveCommand& active, const LocalAccess& access, bool write) {
  Tally& tally = group(active).tally;
  CoreActions done;
  (write ? done.local_sram_written : done.local_sram_read) = access.bytes;
  tally.actions.core += done;
  tally.kinds[to_index(kinds_.kind_of(access.core))].actions += done;
  if (access.core != active.first_core) tally.core_to_core_bytes += access.bytes;
}

void Recorder::chunk_sent(const ActiveCommand& active, std::span<const StridedRuns> runs,
                          Cycles now) {
  split_.advance(now);
  split_.add_chunks(Activity::ddr, 1);
  if (on_request) on_request(active.group, 1);
  for (const auto& trace : traces_) trace->chunk_sent(active, runs, now);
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
  if (on_request) on_request(group, -1);
}

void Recorder::chunk_arrived(Activity held_by, Cycles now) {
  split_.advance(now);
  split_.add_chunks(held_by, -1);
  for (const auto& trace : traces_) trace->chunk_arrived(now);
}

std::string Recorder::describe(const ActiveCommand& active) const {
  const std::string_view group_name = name_at(options_->group_names, active.group);
  return fmt::format("command {} ({}, group {}{}{})", active.id, name(active.kind), active.group,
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

// A core's slots go through its macros in turn, so its first slots tell how many macros it needs.
void Recorder::count_unused_parts() {
  List<UnusedParts> unused(to_index(kinds_.count()));
  for (Count core = 0; core < kinds_.cores(); ++core) {
    const Count macros = kinds_.at_core(core).core.macros;
    const Count reached = slots_reached_[to_index(core)];
    UnusedParts& own = unused[kinds_.kind_of(core)];
    own.cores += reached == kNone ? 1 : 0;
    own.macros += macros - std::clamp<Count>(reached, 0, macros);
  }
  for (Group& own : groups_) {
    for (int kind = 0; kind < kinds_.count(); ++kind)
      own.tally.kinds[to_index(kind)].unused = unused[kind];
  }
}

bool Recorder::counts_operators_of(int group) const {
  return options_->round_groups == 0 || group / options_->round_groups == 1;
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
  count_unused_parts();
  Counters counters;
  for (const Group& own : groups_) counters.total += counters.groups.emplace_back(own.tally);
  counters.ops = ops_;
  sampler_.finish(end_, counters);
  for (const auto& trace : traces_) trace->finish(counters);
  if (options_->round_groups > 0) keep_mean_round(to_index(options_->round_groups), counters);
  return counters;
}

}  // namespace cimsim
