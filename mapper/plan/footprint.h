#pragma once

#include "mapper/plan/group_schedule.h"
#include "mapper/plan/plan_estimate.h"

namespace cimsim {

/// The SRAM that a group's own values need, stage by stage.
class Footprint {
 public:
  /// Without partial sums, which depend on how each stage is placed.
  void measure(const GroupSchedule& schedule);
  void add_sums(int stage, Bits sums);

  Bits peak() const;
  /// The parts of the peak, beside tensors on chip that the group does not touch.
  ResidentSet resident_set(Bits bystanders) const;

 private:
  enum Part { kInputs, kWeights, kParameters, kIntermediates, kSums, kOutputs, kKept, kPartCount };
  using Parts = std::array<Bits, kPartCount>;

  void add(Part part, Bits size, int first_stage, int last_stage);
  void add_buffer(const GroupSchedule& schedule, int id);
  void add_kept(const GroupSchedule& schedule);
  int fullest_stage() const;

  bool pipelined_ = false;
  Parts throughout_{};
  List<Parts> stages_;
};

/// No schedule with these loops needs less, whatever else it chooses.
Bits least_footprint(const LoopNest& nest);

}  // namespace cimsim
