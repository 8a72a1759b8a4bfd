#pragma once

#include "app/sweep/points.h"
#include "driver/chip_timing.h"

namespace cimsim {

/// Points that wait to be run, so that those which can share work become neighbours, whatever the
/// order of the axes.
class PointBatch {
 public:
  explicit PointBatch(Count workers);

  /// It has no fault.
  void add(Point point);
  bool is_full() const;
  /// Hands them over by network, and then by ChipTiming.
  std::vector<Point> take();

 private:
  struct Place {
    std::size_t graph = 0;  ///< in `graphs_`
    ChipTiming timing;

    friend auto operator<=>(const Place&, const Place&) = default;
  };

  Count workers_;
  std::vector<const Graph*> graphs_;
  std::multimap<Place, Point> points_;
};

}  // namespace cimsim
