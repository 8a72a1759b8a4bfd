#pragma once

#include <optional>

#include "mapper/estimate/ddr_pace.h"
#include "mapper/estimate/tile_times.h"
#include "mapper/schedule/stage_totals.h"

namespace cimsim {

/// What a schedule does in all its tiles together, however that overlaps.
struct GroupWork {
  Bytes read;
  Bytes written;
  TransferTime reads;
  TransferTime writes;
  double transfers = 0;      ///< about
  double noc = 0;            ///< the cycles in which stages use it
  double busiest_stage = 0;  ///< the cycles that it works
  Joules energy;             ///< without the upkeep
};

/// Sums a schedule's transfers and stages, and shares their times out among its tiles.
class TileTimer {
 public:
  /// Both must outlive it.
  TileTimer(StageTotals& totals, const DdrPace& ddr);

  /// For the totals' schedule as it is now set. The delays are left to the caller.
  void measure();
  TileTimes& times() { return times_; }
  const TileTimes& times() const { return times_; }
  const GroupWork& work() const { return work_; }

 private:
  const DdrCost& cost_per_byte(int value);
  TransferTime add_transfers(int value, Bytes bytes);
  void add_load(int value);
  void add_store(int stage);
  void add_stage(int index);
  void add_weights(int index);
  const StageCost& time_held_weights(int index, Bytes bytes);
  const StageCost& time_rotating_weights(int index);
  void add_fetches(int index, const StageCost& cost, Bytes bytes);
  void add_turnarounds();

  StageTotals* totals_;
  const GroupSchedule* schedule_;
  const DdrPace* ddr_;
  Count loops_version_ = kNone;
  List<std::optional<DdrCost>> paces_;  ///< for each value, under the loops of that version
  GroupWork work_;
  TileTimes times_;
};

}  // namespace cimsim
