#include "app/explain/diagnosis.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "app/explain/wording.h"
#include "app/report/table.h"

namespace cimsim {
namespace {

/// Every tiled convolution has some halo. Below this share of a group's bytes, it is no trap.
constexpr double kTolerableExcess = 0.05;

Bytes spilled(const Traffic& traffic) {
  return traffic[Cause::read_spill] + traffic[Cause::write_spill];
}

Bytes copied(const Traffic& traffic) {
  return traffic[Cause::read_layout] + traffic[Cause::write_layout];
}

struct Matrices {
  Count count = 0;
  Bytes total;
  Bytes largest;
};

/// The constant matrices that the group has to fetch.
Matrices fetched_matrices(const RunResult& result, std::size_t group) {
  const Graph& graph = *result.inputs.graph;
  Matrices matrices;
  auto home = result.plan.groups[group].schedule.weights.begin();
  for (const OpId id : result.plan.groups[group].ops) {
    const Operator& op = graph.op(id);
    if (!op.contraction) continue;
    if (*home++ == WeightHome::resident) continue;
    const TensorId matrix = op.inputs[static_cast<std::size_t>(op.contraction->stationary)];
    const Tensor& held = graph.tensor(matrix);
    if (!held.is_constant() || result.network->residency().warm_tensors.contains(matrix)) continue;
    const Bytes size = to_bytes(Bits(elements(held.shape) * held.bits));
    ++matrices.count;
    matrices.total += size;
    matrices.largest = std::max(matrices.largest, size);
  }
  return matrices;
}

Trap largest_trap(const RunResult& result, std::size_t group) {
  const Tally& tally = result.counters.groups[group];
  const Traffic& traffic = tally.traffic;
  if (tally.spill_count == 0 &&
      excess_bytes(traffic).real() <= kTolerableExcess * traffic.total().real()) {
    return Trap::none;
  }
  const Matrices matrices = fetched_matrices(result, group);
  const bool compete =
      matrices.count > 1 && matrices.largest <= result.network->share().array_capacity();
  // Evictions come first: the reloads that they cause are also among the later entries.
  using Suspect = std::pair<Trap, Bytes>;
  const std::array<Suspect, 5> suspects{
      {{spilled(traffic) > Bytes(0) ? Trap::intermediate_spill : Trap::overflow,
        tally.eviction_bytes},
       {compete ? Trap::competing_weights : Trap::weight_reload,
        traffic[Cause::read_weight_reload]},
       {Trap::halo, traffic[Cause::read_halo]},
       {Trap::reread, traffic[Cause::read_reread]},
       {Trap::layout_conversion, copied(traffic)}}};
  return std::ranges::max(suspects, {}, &Suspect::second).first;
}

std::string overflow_sentence(const RunResult& result, std::size_t group) {
  const Tally& tally = result.counters.groups[group];
  const Bytes written = tally.traffic[Cause::write_spill];
  return fmt::format("A tile needs {} and the SRAM has {}, so {}; evictions add {} in all.",
                     capacity_text(result.group(group).footprint.total),
                     capacity_text(result.network->sram()),
                     written > Bytes(0) ? amount(written) + " of intermediates spill to DDR"
                                        : "inputs or weights are dropped and read again",
                     amount(tally.eviction_bytes));
}

std::string reload_sentence(const RunResult& result, std::size_t group, Trap trap) {
  const Traffic& traffic = result.counters.groups[group].traffic;
  const Matrices matrices = fetched_matrices(result, group);
  const std::string macros = capacity_text(result.network->share().array_capacity());
  const std::string effect = fmt::format(
      "so {} tiles read them {} times, which adds {}.", result.group(group).tile_count(),
      rounded(reads_per_weight_byte(traffic)), amount(traffic[Cause::read_weight_reload]));
  if (trap == Trap::competing_weights) {
    return fmt::format(
        "The weights of {} layers ({}, the largest {}) take turns in {} of macros, {}",
        matrices.count, capacity_text(matrices.total), capacity_text(matrices.largest), macros,
        effect);
  }
  return fmt::format("The weights ({}) stay neither in the macros ({}) nor in the SRAM, {}",
                     capacity_text(traffic[Cause::read_weight]), macros, effect);
}

std::string sentence(const RunResult& result, std::size_t group, Trap trap) {
  const Traffic& traffic = result.counters.groups[group].traffic;
  const Count tiles = result.group(group).tile_count();
  switch (trap) {
    case Trap::intermediate_spill:
    case Trap::overflow:
      return overflow_sentence(result, group);
    case Trap::competing_weights:
    case Trap::weight_reload:
      return reload_sentence(result, group, trap);
    case Trap::halo:
      return fmt::format("The inputs of {} tiles overlap, so {} are read again.", tiles,
                         amount(traffic[Cause::read_halo]));
    case Trap::reread:
      return fmt::format(
          "The input does not stay on chip while tiles go through the channels, so {} are read "
          "again.",
          amount(traffic[Cause::read_reread]));
    case Trap::layout_conversion:
      return fmt::format("This group only rearranges data in memory, and moves {} to do so.",
                         amount(copied(traffic)));
    case Trap::none:
      break;
  }
  if (tiles == 0) return "These operators are views, and cost nothing.";
  if (excess_bytes(traffic) == Bytes(0)) return "No byte is moved twice.";
  return fmt::format("Only {} of the bytes are moved again.",
                     percent(excess_bytes(traffic) / traffic.total()));
}

}  // namespace

Diagnosis diagnose(const RunResult& result, std::size_t group) {
  const Trap trap = largest_trap(result, group);
  return {trap, sentence(result, group, trap)};
}

Bytes excess_bytes(const Traffic& traffic) {
  return traffic[Cause::read_halo] + traffic[Cause::read_reread] +
         traffic[Cause::read_weight_reload] + spilled(traffic) + copied(traffic);
}

double reads_per_input_byte(const Traffic& traffic) {
  const Bytes first = traffic[Cause::read_input] + traffic[Cause::read_activation] +
                      traffic[Cause::read_state] + traffic[Cause::read_layout];
  return ratio((first + traffic[Cause::read_halo] + traffic[Cause::read_reread]).real(),
               first.real());
}

double reads_per_weight_byte(const Traffic& traffic) {
  const Bytes first = traffic[Cause::read_weight];
  return ratio((first + traffic[Cause::read_weight_reload]).real(), first.real());
}

std::vector<std::size_t> worst_first(const RunResult& result) {
  std::vector<std::size_t> order(result.plan.groups.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t group) {
    const Traffic& traffic = result.counters.groups[group].traffic;
    return std::tuple(-excess_bytes(traffic).value(), -traffic.total().value(), group);
  });
  return order;
}

std::string run_verdict(const RunResult& result) {
  const Traffic& traffic = result.counters.total.traffic;
  if (excess_bytes(traffic) == Bytes(0)) {
    return fmt::format("Of {} of DDR traffic, nothing is read again, spilled or copied.",
                       amount(traffic.total()));
  }
  std::map<Trap, Count> caught;
  for (std::size_t group = 0; group < result.plan.groups.size(); ++group) {
    ++caught[largest_trap(result, group)];
  }
  const Count groups = std::ssize(result.plan.groups);
  std::string traps =
      fmt::format("Groups in a trap: {} of {}", groups - caught[Trap::none], groups);
  caught.erase(Trap::none);
  const char* separator = "; ";
  for (const auto& [trap, count] : caught) {
    traps += fmt::format("{}{} {}", std::exchange(separator, ", "), count, name(trap));
  }
  return fmt::format("Of {} of DDR traffic, {} is read again, spilled or copied. {}.",
                     amount(traffic.total()), percent(excess_bytes(traffic) / traffic.total()),
                     traps);
}

}  // namespace cimsim
