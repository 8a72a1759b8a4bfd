#pragma once

#include <list>

#include "mapper/group/group_graph.h"
#include "mapper/lower/byte_budget.h"
#include "mapper/lower/command_queue.h"

namespace cimsim {

/// Part of a buffer that is all in the same state.
struct Fragment {
  /// Where DDR has the same data.
  enum class Copy {
    none,
    owed,  ///< at the tensor's home, and the plan's load of it has not happened yet
    home,
    spill_area,
  };

  Box box;
  bool in_sram = true;
  Copy copy = Copy::none;
  bool lent = false;        ///< a result has taken over its space
  CommandId ready = kNone;  ///< after which it can be read, or loaded if it is not in the SRAM
  Dependencies readers;
  Count last_touch = 0;
};

/// What lowering knows of one copy of a tile.
struct Buffer {
  BufferId id = kNone;
  TensorId tensor = kNone;
  Region span;  ///< only its elements take space
  Count bits = 0;
  bool partial_sums = false;
  bool is_matrix = false;
  std::shared_ptr<const Kernel> folded_into;
  /// The first tile that uses it, to tell when it is next needed.
  Count first_tile = 0;
  ByteBudget loads;
  std::list<Fragment> fragments;
  Count memory = kSharedSram;  ///< else the core in whose local SRAM it lies
  bool warm = false;           ///< it stays for good, in room that the allocator does not manage

  /// Whether it competes for the shared SRAM, and so can be evicted.
  bool competes() const { return memory == kSharedSram && !warm; }
  Bits size(const Box& box) const { return Bits(elements(clip(span, box)) * bits); }
  SramRegion region(const Box& box) const {
    return {id, tensor, clip(span, box), bits, partial_sums, memory};
  }
  /// Cuts fragments, so that each lies inside `box` or outside it.
  void split_at(const Box& box);
  /// Unites a fragment that is not in the SRAM with like neighbours, apart from those touched
  /// `now`.
  void merge_absent(std::list<Fragment>::iterator fragment, Count now, CommandQueue& queue);
};

bool overlaps(const Box& a, const Box& b);

}  // namespace cimsim
