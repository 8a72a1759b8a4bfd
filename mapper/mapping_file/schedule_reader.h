#pragma once

#include "common/yaml.h"
#include "mapper/graph/op_names.h"
#include "mapper/search/search_space.h"

namespace cimsim {

/// Reads what the entries of a mapping file's `groups` fix of their schedules, and gathers what
/// that means for the assignment.
class ScheduleReader {
 public:
  /// `chip` is one replica's share. It and `names` must outlive the reader.
  ScheduleReader(const Chip& chip, const OpNames& names, bool warm)
      : chip_(&chip), names_(&names), warm_(warm) {}

  /// `group` has no resident weights, since they are chosen only when all entries have been read.
  ScheduleLimits read(const YamlNode& entry, const GroupGraph& group);
  const AssignmentLimits& fixed() const { return fixed_; }

 private:
  std::map<OpId, YamlNode> words_by_op(const YamlNode& words, const GroupGraph& group,
                                       bool contractions_only) const;
  void read_kinds(const YamlNode& kinds, const GroupGraph& group);
  void read_weights(const YamlNode& weights, const GroupGraph& group, ScheduleLimits& limits);
  void check_resident(const YamlNode& word, const GroupGraph& group, const Stage& stage,
                      const ScheduleLimits& limits) const;

  const Chip* chip_;
  const OpNames* names_;
  bool warm_;
  AssignmentLimits fixed_;
};

}  // namespace cimsim
