#include "driver/accuracy/measured_energy.h"

#include <numeric>

#include "mapper/schedule/mapped_network.h"

namespace cimsim {
namespace {

/// A row drive costs in proportion to the activity, and a cell's operation to the activity × the
/// share of weights that are not zero. So means over those two actions give the same total as
/// pricing each operator alone.
void set_mean_statistics(MacroSpec& macro, int kind, const RunResult& result,
                         std::span<const OpId> ops, const StatisticsOfOps& measured) {
  double drives = 0;
  double active_drives = 0;
  double cells = 0;
  double switching_cells = 0;
  for (const OpId op : ops) {
    if (result.plan.assignment.kind_of(op) != kind) continue;
    const MacroActions& done = result.counters.ops[to_index(op)].actions.macro;
    const DataStatistics own = measured.contains(op)
                                   ? measured.at(op)
                                   : DataStatistics{macro.input_activity, macro.weight_sparsity};
    drives += priced(done.row_drives, 1);
    active_drives += priced(done.row_drives, own.input_activity);
    cells += priced(done.cell_operations, 1);
    switching_cells += priced(done.cell_operations, own.input_activity * (1 - own.weight_sparsity));
  }
  if (drives == 0) return;
  macro.input_activity = active_drives / drives;
  if (active_drives > 0) macro.weight_sparsity = 1 - switching_cells / cells / macro.input_activity;
}

Chip chip_for(const RunResult& result, std::span<const OpId> ops, const StatisticsOfOps& measured) {
  Arch arch = result.inputs.chip->arch();
  set_mean_statistics(arch.macro, 0, result, ops, measured);
  for (int kind = 0; kind < std::ssize(arch.named_kinds); ++kind)
    set_mean_statistics(arch.named_kinds[to_index(kind)].macro, kind, result, ops, measured);
  return Chip(std::move(arch));
}

}  // namespace

void price_with_data(RunResult& result, const StatisticsOfOps& measured) {
  std::vector<OpId> all(result.counters.ops.size());
  std::iota(all.begin(), all.end(), 0);
  result.price = price_run(*result.network, chip_for(result, all, measured), result.counters,
                           {result.period, result.inputs.options.fps});
  for (std::size_t group = 0; group < result.plan.groups.size(); ++group)
    result.price.groups[group] = price(chip_for(result, result.plan.groups[group].ops, measured),
                                       result.counters.groups[group]);
}

Joules macro_compute_energy(const RunResult& result, OpId op, const StatisticsOfOps& measured) {
  const Chip chip = chip_for(result, std::span(&op, 1), measured);
  return chip.core(result.plan.assignment.kind_of(op))
             .energy_of(result.counters.ops[to_index(op)].actions.macro) /
         static_cast<double>(result.counters.total.replicas);
}

}  // namespace cimsim
