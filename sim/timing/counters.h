#pragma once

#include <array>
#include <map>
#include <string_view>
#include <vector>

#include "arch/spec/actions.h"
#include "mapper/program/command.h"
#include "sim/timing/other_masters/other_tally.h"

namespace cimsim {

/// What the chip was doing, or else waiting for.
enum class Activity { compute, vector, ddr, sram, noc, weight_write, launch };

inline constexpr std::array<std::string_view, 7> kActivityNames{
    "compute", "vector", "ddr", "sram", "noc", "weight_write", "launch"};

/// What the cores of one kind did.
struct KindTally {
  Count executed_macs = 0;
  CoreActions actions;
  UnusedParts unused;  ///< in the whole run, also in a group's tally
};

/// What was counted for a group, or for a whole run.
struct Tally {
  /// A group's run from the end of the group before it to its own end, so they add up to the total.
  Cycles cycles;
  /// `cycles`, split by Activity.
  std::array<Cycles, kActivityNames.size()> time{};
  Traffic traffic;
  Bytes ddr_bus_bytes;
  Count spill_count = 0;
  Bytes eviction_bytes;
  Bytes sram_peak;
  Bytes local_sram_peak;  ///< in any one core
  Bytes core_to_core_bytes;
  Bytes array_write_bytes;
  Count executed_macs = 0;
  Count recomputed_macs = 0;
  Count commands = 0;
  Actions actions;
  std::vector<KindTally> kinds;
  /// A group's DDR bytes for each tensor, of all replicas. Sums of tallies leave it out.
  std::map<TensorId, Bytes> tensor_traffic;
  /// `commands`, `actions` and `kinds` are those of this many batches, which ran at once. The
  /// other amounts are for one.
  Count replicas = 1;

  /// Adds what was counted after it.
  Tally& operator+=(const Tally& part);
};

/// The compute and weight writes of the kernels that an operator leads.
struct OpTally {
  Cycles busy;  ///< summed over cores
  Count executed_macs = 0;
  Count recomputed_macs = 0;
  Bytes array_write_bytes;
  Bytes sram_bytes;  ///< between its cores and the shared or a local SRAM
  CoreActions actions;
};

/// One window of the run. There are at most about a thousand, all equally long.
struct Sample {
  Bytes ddr_read;
  Bytes ddr_written;
  Bytes sram_peak;
};

struct Counters {
  Tally total;
  std::vector<Tally> groups;
  std::vector<OpTally> ops;
  Cycles sample_period;
  std::vector<Sample> samples;
  OtherTally other_traffic;  ///< of the whole simulation, however many batches it had
};

/// The same run, which had this many replicas, with its amounts given for one of them.
Counters per_replica(Counters counters, Count replicas);

}  // namespace cimsim
