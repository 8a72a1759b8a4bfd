#pragma once

#include "common/yaml.h"
#include "mapper/mapping_file/op_names.h"
#include "mapper/placement/residency.h"
#include "mapper/search/schedule_space.h"

namespace cimsim {

/// Reads what the entries of a mapping file's `groups` fix of their schedules, and gathers what
/// that means for the residency.
class ScheduleReader {
 public:
  /// Both must outlive it.
  ScheduleReader(const Chip& chip, const OpNames& names) : chip_(&chip), names_(&names) {}

  /// `group` has no resident weights, since they are chosen only when all entries have been read.
  ScheduleLimits read(const YamlNode& entry, const GroupGraph& group);
  /// Throws InputError if the weights that the entries call resident do not fit.
  Residency residency(const Dataflow& flow, bool fills_room) const;

 private:
  std::map<OpId, YamlNode> words_by_op(const YamlNode& weights, const GroupGraph& group) const;
  void read_weights(const YamlNode& weights, const GroupGraph& group, ScheduleLimits& limits);
  void check_resident(const YamlNode& word, const GroupGraph& group, const Stage& stage,
                      const ScheduleLimits& limits) const;

  const Chip* chip_;
  const OpNames* names_;
  ResidencyLimits residency_;
  std::optional<YamlNode> first_resident_;  ///< for messages
};

}  // namespace cimsim
