#pragma once

#include "mapper/placement/matrix_tile.h"

namespace cimsim {

/// Bytes between the shared SRAM and some cores, summed over the cores.
struct CoreTraffic {
  double to_cores = 0;
  double from_cores = 0;

  CoreTraffic operator*(double times) const { return {to_cores * times, from_cores * times}; }
  CoreTraffic& operator+=(const CoreTraffic& other) {
    to_cores += other.to_cores;
    from_cores += other.from_cores;
    return *this;
  }
};

/// What one stage costs the cores, the NoC and the SRAM for one tile. Times are in cycles.
struct StageCost {
  double time = 0;  ///< with the writing of weights that are not held
  double feed = 0;  ///< of `time`, that in which the busiest spoke carries data to the cores
  Joules energy;
  Count cores = 0;      ///< that work
  CoreTraffic traffic;  ///< without weights
  Bits sram_sums;       ///< partial sums that do not fit the accumulators, and wait in the SRAM
  /// For weights that are held, apart from the above.
  double write_time = 0;
  double write_feed = 0;  ///< of `write_time`, that in which the NoC carries them
  Joules write_energy;
  /// Of `time`, the last job's: what is left to do when the last weights have arrived.
  double last_job = 0;
  double jobs = 0;        ///< on one core
  double sets = 0;        ///< how many of those its macros have room for
  Count job_columns = 0;  ///< of the first
  Count job_rows = 0;
  Bytes job_weights;
  double first_write = 0;  ///< the time for writing those
  double fetch_pace = 0;   ///< for each byte of weights from DDR: the least that the NoC allows
};

/// The circumstances of a stage's work on a tile.
struct StageSetting {
  SumRole role;  ///< within a reduction that the tile splits; `in_sram` is the placement's
  bool weights_from_sram = false;
};

/// Only the times, which are all that choosing a placement needs.
StageCost macro_time(const MatrixTile& tile, const Placement& placement, StageSetting setting);
/// The times, the energy and the partial sums.
StageCost macro_cost(const MatrixTile& tile, const Placement& placement, StageSetting setting);

/// How the vector units of some cores share a stage's tile.
struct VectorPlacement {
  Shape parts;
  bool sums_in_sram = false;
};

VectorPlacement place_on_vector_units(const Chip& chip, const Stage& stage, const Shape& extents,
                                      Count cores, bool splits_reduction);
StageCost vector_cost(const Chip& chip, const Stage& stage, const Shape& extents, Count reduction,
                      const VectorPlacement& placement, SumRole role,
                      const Locality& locality = {});

}  // namespace cimsim
