#pragma once

#include "mapper/plan/ddr_pace.h"
#include "mapper/plan/holding.h"
#include "mapper/plan/memo.h"
#include "mapper/plan/placement.h"
#include "mapper/plan/plan.h"

namespace cimsim {

/// How a stage uses the cores, whatever its tile.
struct StageSchedule {
  WeightHome home = WeightHome::vector;  ///< also for a stage that is no contraction
  bool bypasses_sram = false;            ///< its matrix goes from DDR straight to the macros
  /// Whole if the weights are held. Else the slots to stream through, or the vector units' cores.
  Placement placement;
  int lag = 0;  ///< by how many tiles it trails the loads

  bool on_macros() const { return home != WeightHome::vector; }
};

/// A part of a stage's reduction.
struct ReductionPart {
  Count size = 1;     ///< indices
  Count nominal = 1;  ///< of the largest part, by which all parts are placed
  SumRole role;
};

/// No schedule does a stage's work for less than this, for each output element.
struct StageFloor {
  double time = 0;
  Joules energy;
};

/// Placements and their costs on one chip, each worked out once.
class CostBook {
 public:
  explicit CostBook(const Chip& chip) : chip_(&chip), ddr_(chip) {}

  const Chip& chip() const { return *chip_; }
  const Arch& arch() const { return chip_->arch(); }
  const DdrPace& ddr() const { return ddr_; }

  /// For a stage on macros.
  const Placement& placement(const Stage& stage, const StageSchedule& how, const Shape& extents,
                             Count reduction, bool splits_reduction);
  const StageCost& cost(const Stage& stage, const StageSchedule& how, const Shape& extents,
                        const ReductionPart& part);
  const std::optional<Holding>& holding(const List<Claim>& claims, Count slots, bool pipelined);
  const StageFloor& floor(const Stage& stage, bool on_macros);

 private:
  const Chip* chip_;
  DdrPace ddr_;
  Memo<Placement> placements_;
  Memo<StageCost> costs_;
  Memo<std::optional<Holding>> holdings_;
  Memo<StageFloor> floors_;
};

}  // namespace cimsim
