#include "driver/generation/step_cost.h"

#include <numeric>

namespace cimsim {
namespace {

StepCost counted_cost(const Tally& tally, const Price& price) {
  StepCost cost{.time = price.time,
                .energy = price.energy,
                .chip_energy = price.chip_energy,
                .executed_macs = static_cast<double>(tally.executed_macs),
                .spills = static_cast<double>(tally.spill_count)};
  for (std::size_t cause = 0; cause < cost.bytes.size(); ++cause)
    cost.bytes.at(cause) = tally.traffic[static_cast<Cause>(cause)].real();
  for (std::size_t part = 0; part < cost.cycles.size(); ++part)
    cost.cycles.at(part) = tally.time.at(part).real();
  return cost;
}

}  // namespace

void StepCost::add(const StepCost& other, double times) {
  time += other.time * times;
  other_traffic.add(other.other_traffic, times);
  for (const auto part :
       {&StepCost::energy, &StepCost::chip_energy, &StepCost::energy_low, &StepCost::energy_high})
    this->*part += other.*part * times;
  for (const auto part : {&StepCost::macs, &StepCost::executed_macs, &StepCost::spills,
                          &StepCost::non_volatile_writes, &StepCost::wear})
    this->*part += other.*part * times;
  for (std::size_t cause = 0; cause < bytes.size(); ++cause)
    bytes.at(cause) += other.bytes.at(cause) * times;
  for (std::size_t part = 0; part < cycles.size(); ++part)
    cycles.at(part) += other.cycles.at(part) * times;
}

double StepCost::total_bytes() const { return std::accumulate(bytes.begin(), bytes.end(), 0.0); }

StepCost cost_of_run(const RunResult& result) {
  const Tally& total = result.counters.total;
  StepCost cost = counted_cost(total, result.price.total);
  cost.other_traffic = result.price.other_traffic;
  cost.energy_low = result.price.energy_low;
  cost.energy_high = result.price.energy_high;
  cost.macs = static_cast<double>(nominal_macs(*result.inputs.graph));
  for (int kind = 0; kind < std::ssize(total.kinds); ++kind) {
    if (!result.inputs.chip->core(kind).macro().is_non_volatile()) continue;
    cost.non_volatile_writes +=
        static_cast<double>(total.kinds[to_index(kind)].actions.macro.cell_writes) /
        static_cast<double>(total.replicas);
  }
  if (const std::optional<double> days = result.price.lifetime_days) {
    const double batches_a_second =
        result.inputs.options.fps /
        static_cast<double>(result.inputs.graph->batch * total.replicas);
    cost.wear = 1 / (*days * kSecondsInDay * batches_a_second);
  }
  return cost;
}

StepCost cost_of_group(const RunResult& result, std::size_t group) {
  StepCost cost = counted_cost(result.counters.groups.at(group), result.price.groups.at(group));
  cost.other_traffic = result.price.other_traffic.over(
      cost.time / static_cast<double>(result.counters.total.replicas));
  for (const OpId op : result.plan.groups.at(group).ops)
    cost.macs += static_cast<double>(nominal_macs(result.inputs.graph->op(op)));
  return cost;
}

}  // namespace cimsim
