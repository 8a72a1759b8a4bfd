#include "sim/timing/counters.h"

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

Counters per_replica(Counters counters, Count replicas) {
  divide_tally(replicas, counters.total);
  for (Tally& group : counters.groups) divide_tally(replicas, group);
  for (OpTally& op : counters.ops) {
    divide(replicas, op.busy, op.executed_macs, op.recomputed_macs, op.array_write_bytes);
  }
  return counters;
}

}  // namespace cimsim
