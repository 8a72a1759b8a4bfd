#pragma once

#include "mapper/schedule/stage_totals.h"

namespace cimsim {

/// What a group needs in the SRAM at its fullest, if nothing is evicted.
struct FootprintParts {
  Bytes inputs;  ///< with their halos
  Bytes weights;
  Bytes parameters;
  Bytes intermediates;
  Bytes partial_sums;
  Bytes outputs;
  Bytes kept;  ///< tensors that wait on chip between groups, or between inferences
  Bytes total;
};

/// The SRAM that a group's own values need, stage by stage.
class Footprint {
 public:
  /// Starts afresh with the buffers alone, which is quick, and enough to reject most schedules.
  void measure_buffers(const GroupSchedule& schedule);
  /// Completes that with the partial sums, for which each stage must be placed.
  void add_partial_sums(StageTotals& totals);

  Bits peak() const;
  /// The parts of the peak, beside tensors on chip that the group does not touch.
  FootprintParts parts(Bits bystanders) const;

 private:
  enum Part { kInputs, kWeights, kParameters, kIntermediates, kSums, kOutputs, kKept, kPartCount };
  using Parts = std::array<Bits, kPartCount>;

  /// The tiles of the innermost loop in which something is there.
  enum class When { first_tile, later_tiles, always };

  /// Something that is there only in the moments from `first` to `last`.
  struct Stay {
    Part part;
    int first;
    int last;
    Bits size;
  };

  void add(Part part, Bits size, int first_stage, int last_stage, When when = When::always);
  void add_extra_copies(const GroupSchedule& schedule, int id, Part part);
  void add_buffer(const GroupSchedule& schedule, int id);
  void add_kept(const GroupSchedule& schedule);

  bool pipelined_ = false;
  Parts throughout_{};
  int stage_count_ = 0;
  /// One for each stage. If halos are kept, these are for the first tile, and as many again follow.
  List<Bits> moments_;
  std::vector<Stay> stays_;  ///< whose sums those are
};

/// No schedule with these loops needs less, whatever else it chooses, in all SRAMs together.
Bits least_footprint(const LoopNest& nest);

}  // namespace cimsim
