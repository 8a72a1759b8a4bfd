#include "driver/operator_shares.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "mapper/schedule/mapped_network.h"

namespace cimsim {
namespace {

/// A number for each stage of a group.
using PerStage = List<double>;

/// What the stages of a group did, by each measure that something is shared out by.
struct StageWork {
  PerStage launches;
  PerStage busy_cycles;
  PerStage written_bytes;
  PerStage sram_bytes;
  PerStage ddr_bytes;
  PerStage core_energy;
};

double sum_of(const PerStage& amounts) {
  return std::accumulate(amounts.begin(), amounts.end(), 0.0);
}

/// Adds `amount` to `parts` in the proportions of `weights`, or evenly if all of those are zero.
void add_shares(PerStage& parts, double amount, const PerStage& weights) {
  const double all = sum_of(weights);
  for (int stage = 0; stage < parts.count(); ++stage)
    parts[stage] += all > 0 ? amount * weights[stage] / all : amount / parts.count();
}

/// For each tensor that a group touches, the stages that answer for its DDR bytes: the one that
/// computes it, or else those that read it, be it through views.
std::map<TensorId, std::set<int>> stages_by_tensor(const GroupGraph& group) {
  std::map<TensorId, std::set<int>> stages;
  for (int id = group.values.count() - 1; id >= 0; --id) {
    const GroupValue& value = group.values[id];
    std::set<int>& own = stages[value.tensor];
    if (value.producer != kNone) own = {value.producer};
    const std::set<int> passed_on = own;
    for (const Link& source : value.sources)
      stages[group.values[source.value].tensor].insert(passed_on.begin(), passed_on.end());
  }
  return stages;
}

PerStage ddr_bytes_by_stage(const GroupGraph& group, const Tally& tally) {
  const std::map<TensorId, std::set<int>> answering = stages_by_tensor(group);
  PerStage bytes(group.stages.size());
  for (const auto& [tensor, moved] : tally.tensor_traffic) {
    PerStage weights(bytes.size());
    if (const auto found = answering.find(tensor); found != answering.end()) {
      for (const int stage : found->second) weights[stage] = 1;
    }
    add_shares(bytes, moved.real() / static_cast<double>(tally.replicas), weights);
  }
  return bytes;
}

StageWork work_of_stages(const RunResult& result, std::size_t index) {
  const GroupGraph& group = result.group(index).graph;
  const Chip& chip = *result.inputs.chip;
  StageWork work{.launches = PerStage(group.stages.size(), 1.0),
                 .ddr_bytes = ddr_bytes_by_stage(group, result.counters.groups[index])};
  for (int stage = 0; stage < group.stages.count(); ++stage) {
    const OpTally& done = result.counters.ops[to_index(group.stages[stage].kernel->main)];
    work.busy_cycles.push_back(done.actions.busy.real());
    work.written_bytes.push_back(done.array_write_bytes.real());
    work.sram_bytes.push_back(done.sram_bytes.real() + work.ddr_bytes[stage]);
    work.core_energy.push_back(
        chip.energy({.core = done.actions}, Seconds(0), group.stages[stage].core_kind).value());
  }
  return work;
}

const PerStage& measure_of(Activity activity, const StageWork& work) {
  switch (activity) {
    case Activity::compute:
    case Activity::vector:
      return work.busy_cycles;
    case Activity::ddr:
      return work.ddr_bytes;
    case Activity::sram:
    case Activity::noc:
      return work.sram_bytes;
    case Activity::weight_write:
      return work.written_bytes;
    case Activity::launch:
      break;
  }
  return work.launches;
}

PerStage cycles_by_stage(const Tally& tally, const StageWork& work) {
  PerStage cycles(work.launches.size());
  for (std::size_t activity = 0; activity < tally.time.size(); ++activity)
    add_shares(cycles, tally.time[activity].real(),
               measure_of(static_cast<Activity>(activity), work));
  return cycles;
}

/// Energy is linear in the counts, so each part is the price of a tally with only its own counts.
PerStage joules_by_stage(const Chip& chip, const Tally& tally, Joules all, const StageWork& work,
                         const PerStage& cycles) {
  const Actions& done = tally.actions;
  Tally waiting{
      .cycles = tally.cycles,
      .actions = {.ddr = {.refreshes = done.ddr.refreshes, .open_time = done.ddr.open_time}},
      .replicas = tally.replicas};
  Tally on_chip{.actions = {.sram_read = done.sram_read,
                            .sram_written = done.sram_written,
                            .noc_byte_hops = done.noc_byte_hops},
                .replicas = tally.replicas};
  for (const KindTally& kind : tally.kinds) {
    waiting.kinds.push_back({.unused = kind.unused});
    on_chip.kinds.push_back({.actions = {.local_sram_read = kind.actions.local_sram_read,
                                         .local_sram_written = kind.actions.local_sram_written}});
  }
  const Tally off_chip{.actions = {.ddr = {.activates = done.ddr.activates,
                                           .read_bursts = done.ddr.read_bursts,
                                           .write_bursts = done.ddr.write_bursts}},
                       .replicas = tally.replicas};
  PerStage joules(cycles.size());
  add_shares(joules, price(chip, waiting).energy.value(), cycles);
  add_shares(joules, price(chip, on_chip).energy.value(), work.sram_bytes);
  add_shares(joules, price(chip, off_chip).energy.value(), work.ddr_bytes);
  // The cores' part is what remains, since an accuracy run prices it by the data that it saw.
  add_shares(joules, all.value() - sum_of(joules), work.core_energy);
  return joules;
}

}  // namespace

std::vector<OperatorShare> operator_shares(const RunResult& result) {
  const Chip& chip = *result.inputs.chip;
  std::vector<OperatorShare> shares(result.inputs.graph->ops.size());
  for (std::size_t index = 0; index < result.plan.groups.size(); ++index) {
    const List<Stage>& stages = result.group(index).graph.stages;
    const Tally& tally = result.counters.groups[index];
    const StageWork work = work_of_stages(result, index);
    const PerStage cycles = cycles_by_stage(tally, work);
    const PerStage joules =
        joules_by_stage(chip, tally, result.price.groups[index].energy, work, cycles);
    // The running sum is rounded, so that no byte is lost.
    double bytes_so_far = 0;
    for (int stage = 0; stage < stages.count(); ++stage) {
      const Bytes before(std::llround(bytes_so_far));
      bytes_so_far += work.ddr_bytes[stage];
      shares[to_index(stages[stage].kernel->main)] = {
          .time = Seconds(cycles[stage] / chip.arch().clock.value()),
          .energy = Joules(joules[stage]),
          .ddr_bytes = Bytes(std::llround(bytes_so_far)) - before};
    }
  }
  return shares;
}

}  // namespace cimsim
