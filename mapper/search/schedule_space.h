#pragma once

#include <functional>
#include <optional>
#include <string>

#include "mapper/schedule/group_schedule.h"
#include "mapper/search/descent.h"

namespace cimsim {

/// What a mapping file has fixed of a group's schedule.
struct ScheduleLimits {
  std::string place;  ///< for messages
  Shape tile;         ///< zero where an axis is free; no axes if all are
  std::optional<Count> reduction_tile;
  std::optional<bool> channels_outermost;
  std::optional<bool> keep_halos;
  std::optional<bool> double_buffered;
  std::optional<bool> pipelined;
  std::optional<bool> by_kind;
  std::optional<bool> uses_local_sram;
  std::vector<std::optional<WeightHome>> weights;  ///< for each contraction, or empty

  void impose(Schedule& schedule) const;
};

/// The schedules that `fit` chooses among for one group. They do not depend on the SRAM's size.
class ScheduleSpace {
 public:
  /// What to do with the schedules that have the loops just set.
  enum class Verdict {
    explore,
    skip,
    skip_finer,  ///< and those that split the channels or the reduction further, too
  };

  struct Visitor {
    std::function<Verdict()> judge_loops;
    /// Asked before the rest of a schedule is set.
    std::function<bool(const Schedule&)> wants;
    std::function<void(const Schedule&)> visit;
    /// What the schedules with the loops just set have shown. If it is given, each family of tiles
    /// is followed only for as long as they get better.
    std::function<Showing()> showing;
  };

  ScheduleSpace(GroupSchedule& scheduled, const ScheduleLimits& limits);

  /// Sets each legal schedule into `scheduled` in turn, first its loops and then the rest.
  void for_each(Visitor visitor);

 private:
  Descent descent(int patience) const { return Descent(visitor_.showing ? patience : 0); }
  bool try_loops(Showing& shown);
  bool try_tile(Count channels, bool outermost, Descent& family);

  bool input_outweighs_result() const;
  /// Whether a tile of so many channels has several groups of the last conv.
  bool spans_groups(Count channels) const;
  void try_channel_tiles(const Shape& positions, Descent& family);
  void try_resources();
  bool try_homes(bool use_vector, WeightHome home, const std::vector<bool>& held = {});
  void try_overlap(bool double_buffered, bool pipelined, bool by_kind);
  void try_holding_some(bool use_vector);
  bool rewrites(const Stage& stage) const;

  GroupSchedule* scheduled_;
  const GroupGraph* group_;
  const ScheduleLimits* limits_;
  Visitor visitor_;
  List<const Stage*> contractions_;
  std::vector<Count> channel_tiles_;
  std::vector<Count> reduction_tiles_;
  bool all_follow_channels_;
  bool has_wide_groups_ = false;  ///< whose tiles of channels read the same input
  Schedule schedule_;
};

}  // namespace cimsim
