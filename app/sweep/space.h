#pragma once

#include "app/sweep/spec.h"

namespace cimsim {

/// The points of a sweep, numbered in the order of their rows. No point is stored.
class Space {
 public:
  /// Checks every key and value on its own, and the number of points. Throws InputError.
  explicit Space(const SweepSpec& spec);

  RunCommand command() const { return base_.command; }
  Count size() const { return size_; }
  const std::vector<Axis>& axes() const { return axes_; }
  const std::vector<Axis>& fixed() const { return fixed_; }

  /// For each axis, the index of the point's value.
  std::vector<Count> coordinates(Count point) const;
  RunOptions options(const std::vector<Count>& coordinates) const;

  /// The first point's coordinates, but with this index on one axis and on those that move with it.
  std::vector<Count> varying(std::size_t axis, Count index) const;
  /// How many of an axis's values are checked beforehand: all, unless a sample skips most.
  Count checked_values(const Axis& axis) const { return std::min(axis.size(), size_ + 1000); }

 private:
  void apply(const Axis& axis, Count index, RunOptions& options) const;
  void link(const YamlNode& keys);
  void count_points(const SweepSpec& spec);
  Count shuffled(Count point) const;

  RunOptions base_;
  std::vector<Axis> axes_;
  std::vector<Axis> fixed_;
  /// For each axis, the first of those that it moves with.
  std::vector<std::size_t> leaders_;
  Count combinations_ = 1;
  Count size_ = 1;
  std::uint64_t seed_ = 1;
};

}  // namespace cimsim
