#include "sim/timing/counters.h"

#include <algorithm>

namespace cimsim {
namespace {

// Every replica runs the same commands, so nothing is left over.
template <class... Amounts>
void divide(Count replicas, Amounts&... amounts) {
  ((amounts = amounts / replicas), ...);
}

void divide_tally(Count replicas, Tally& tally) {
  tally.replicas = replicas;
  for (std::size_t cause = 0; cause < kCauseNames.size(); ++cause) {
    divide(replicas, tally.traffic[static_cast<Cause>(cause)]);
  }
  divide(replicas, tally.ddr_bus_bytes, tally.spill_count, tally.eviction_bytes,
         tally.core_to_core_bytes, tally.array_write_bytes, tally.executed_macs,
         tally.recomputed_macs);
}

}  // namespace

Tally& Tally::operator+=(const Tally& part) {
  cycles += part.cycles;
  for (std::size_t i = 0; i < time.size(); ++i) time[i] += part.time[i];
  traffic += part.traffic;
  ddr_bus_bytes += part.ddr_bus_bytes;
  spill_count += part.spill_count;
  eviction_bytes += part.eviction_bytes;
  sram_peak = std::max(sram_peak, part.sram_peak);
  local_sram_peak = std::max(local_sram_peak, part.local_sram_peak);
  core_to_core_bytes += part.core_to_core_bytes;
  array_write_bytes += part.array_write_bytes;
  executed_macs += part.executed_macs;
  recomputed_macs += part.recomputed_macs;
  commands += part.commands;
  actions += part.actions;
  kinds.resize(part.kinds.size());
  for (std::size_t kind = 0; kind < part.kinds.size(); ++kind) {
    kinds[kind].unused = part.kinds[kind].unused;
    kinds[kind].executed_macs += part.kinds[kind].executed_macs;
    kinds[kind].actions += part.kinds[kind].actions;
  }
  return *this;
}

Counters per_replica(Counters counters, Count replicas) {
  divide_tally(replicas, counters.total);
  for (Tally& group : counters.groups) divide_tally(replicas, group);
  for (OpTally& op : counters.ops) {
    divide(replicas, op.busy, op.executed_macs, op.recomputed_macs, op.array_write_bytes,
           op.sram_bytes);
  }
  return counters;
}

}  // namespace cimsim
