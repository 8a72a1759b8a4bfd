#pragma once

#include <map>
#include <vector>

#include "mapper/plan/memories.h"
#include "mapper/plan/placement.h"

namespace cimsim {

/// What stays on chip from one inference to the next.
struct Residency {
  /// What resident weights take of one kind's macros.
  struct Reserved {
    Count slots = 0;        ///< the first of each core, which other weights leave alone
    bool own_cores = true;  ///< no two layers share a core

    friend bool operator==(const Reserved&, const Reserved&) = default;
  };

  std::map<OpId, Placement> placements;  ///< of the layers whose weights stay in macros
  std::map<int, Reserved> reserved;      ///< by kind of core
  bool complete = false;                 ///< nothing is written to macros at run time

  /// Constants and state that stay in the shared SRAM, or in the local SRAM of a kind's only core.
  std::map<TensorId, int> warm_tensors;
  std::map<int, Bits> warm_sizes;  ///< the room that they take in each of those

  Reserved reserved_on(int kind) const {
    const auto found = reserved.find(kind);
    return found == reserved.end() ? Reserved{} : found->second;
  }
  Bits warm_size(int memory) const {
    const auto found = warm_sizes.find(memory);
    return found == warm_sizes.end() ? Bits(0) : found->second;
  }
  friend bool operator==(const Residency&, const Residency&) = default;
};

/// What is decided for the whole network, before its groups are searched.
struct Assignment {
  Count replicas = 1;  ///< everything else in a plan is for one of them, on its share of the chip
  bool warm = false;   ///< volatile memories keep their contents too
  /// For each operator; empty if all are on the first kind. A kernel runs on its main operator's.
  std::vector<int> core_kinds;
  Residency residency;

  int kind_of(OpId op) const { return core_kinds.empty() ? 0 : core_kinds[to_index(op)]; }
  friend bool operator==(const Assignment&, const Assignment&) = default;
};

}  // namespace cimsim
