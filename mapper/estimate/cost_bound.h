#pragma once

#include "mapper/estimate/group_cost.h"

namespace cimsim {

/// Lower bounds on a group's bytes, time and energy, by which the search skips schedules.
class CostBound {
 public:
  /// `room` is that of all SRAMs together.
  CostBound(const GroupSchedule& schedule, const DdrPace& ddr, Bits room);

  /// For every schedule with these loops, or with the channels or the reduction split further.
  GroupCost set_loops(const LoopNest& nest);
  /// For a schedule with the loops that were set last.
  GroupCost of(const Schedule& schedule);

 private:
  struct StageFigures {
    StageBound on_macros;  ///< for each output
    StageBound on_vector_units;
    Joules writing;           ///< for each byte of weights
    double untiled_time = 0;  ///< on macros, for each output
    double block_time = 0;    ///< likewise, if the whole matrix took a single macro
    double outputs = 0;
    /// The bytes of weights that go to the macros, if they are held and if they rotate.
    Bytes held, rotating;
  };

  void count_weights();
  double unhidden_time() const;
  Bytes least_refetched();
  void count_pieces(const LoopNest& nest);
  double combined_time(double earlier, double own) const;
  GroupCost total(Bytes traffic, double time, Joules energy) const;

  const Arch* arch_;
  const DdrPace* ddr_;
  const GroupGraph* group_;
  const LoopNest* nest_ = nullptr;
  double latency_;
  double waits_ = 0;    ///< the latencies of all commands that follow each other
  double weight_pace_;  ///< cycles for a byte, with every spoke carrying different weights
  bool overlaps_freely_;
  bool has_local_sram_;
  double visible_share_;
  List<StageFigures> stages_;
  /// What the weights exceed the macros and the SRAMs by, if no tile of positions splits them.
  Bytes homeless_;
  Bytes written_;
  Bytes traffic_;
  double unhidden_ = 0;
  bool knows_weights_ = false;
};

}  // namespace cimsim
