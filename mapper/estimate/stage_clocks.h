#pragma once

#include <absl/container/inlined_vector.h>

#include "mapper/estimate/handover.h"
#include "mapper/estimate/tile_times.h"
#include "mapper/estimate/transfer_clocks.h"

namespace cimsim {

/// When each of a group's stages gets its weights, and works on a tile. `changed` is the outermost
/// loop that has advanced for that tile; kNone for the first.
class StageClocks {
 public:
  static constexpr std::size_t kUsualMostStages = 16;

  struct State {
    double loaded = 0;  ///< when the latest tile's operands have come
    double end = 0;     ///< of its latest tile
    double written = 0;
    double port_free = 0;    ///< for the request of further weights
    double job_pace = 0;     ///< at which its latest jobs gave their slots back
    int same_cores = kNone;  ///< the stage before it that writes to its cores; maybe itself
    int same_slots = kNone;  ///< likewise for its slots
  };

  /// When a stage can begin, and when the last weights are there that the macros have room for.
  struct Written {
    double first = 0;
    double last = 0;
  };

  /// All three must outlive it.
  StageClocks(const TileTimes& times, const Handover::Prefetch& prefetch,
              TransferClocks& transfers);

  State& operator[](int stage) { return states_[to_index(stage)]; }
  /// Writes the stage's weights if they are due.
  Written write(int index, int changed);
  /// Writes them, and works on the tile once the cores are `free`. Returns when they are again.
  double run(int index, double free, int changed);
  void skip(double time);
  /// By which the weights that came early held up the group before.
  double delay_before() const { return delay_before_; }

 private:
  void find_neighbours(int index);
  const State& last_user(int index);
  double wanted_at(int index, int changed);
  double early_jobs(const TileTimes::Stage& stage);
  Written supply(const TileTimes::Stage& stage, double wanted, double jobs, int changed);
  double store_beside(int index, int changed) const;
  double rotate_rest(int index, double start, double compute, int changed);

  const TileTimes* times_;
  const Handover::Prefetch* prefetch_;
  TransferClocks* transfers_;
  absl::InlinedVector<State, kUsualMostStages> states_;
  double spare_ddr_;       ///< what earlier stages have left of the prefetch's
  double lead_;            ///< likewise
  double ring_taken_ = 0;  ///< slots, by their rotating weights
  double delay_before_ = 0;
};

}  // namespace cimsim
