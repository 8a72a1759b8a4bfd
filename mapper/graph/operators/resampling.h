#pragma once

#include <string>
#include <vector>

#include "mapper/graph/graph.h"

namespace cimsim {

/// An input index, and its share in an output.
struct SourcePoint {
  Count index = 0;
  double weight = 0;
};

/// What a resize means along one axis.
class Resampling {
 public:
  /// `position` is the axis's place in the attribute `axes`.
  Resampling(const Attributes& attributes, int position, Count input, Count output);

  /// Rising, and inside the input. Those without weight are left out.
  std::vector<SourcePoint> samples(Count output_index) const;

 private:
  double coordinate(double output_index) const;
  double nearest(double x) const;
  double cubic_weight(double distance) const;

  Count input_;
  Count output_;
  double scale_;
  std::string mode_;
  std::string coordinates_;
  std::string rounding_;
  double cubic_a_;
  bool exclude_outside_;
};

}  // namespace cimsim
