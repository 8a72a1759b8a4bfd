#pragma once

#include "driver/scenario/scenario.h"

namespace cimsim {

/// The part of the chip on which a task is planned and runs.
struct ChipPart {
  /// For each of the chip's kinds, the numbers of its cores on the whole chip.
  List<Interval> cores;
  Bytes sram;
  /// Tasks with the same number take turns: they share that SRAM, and the volatile cores.
  int team = 0;

  Count core_count() const;
  bool has_core(Count core) const;
  /// The whole chip's number for a core, as a chip of only this part counts it.
  Count core_on_chip(Count core) const;
  /// Likewise for a kind. The part has only the kinds of which it has cores.
  int kind_on_chip(int kind) const;
};

/// One part for each task. Tasks get the cores and the SRAM that they ask for, and the others share
/// the rest. Non-volatile cores are never shared, since they are there to keep weights: they are
/// divided in proportion to those. Throws InputError or UnmappableError.
List<ChipPart> divide_chip(const Scenario& scenario);

/// A chip that has only this part, for planning.
Chip chip_of(const ChipPart& part, const Chip& whole);

}  // namespace cimsim
