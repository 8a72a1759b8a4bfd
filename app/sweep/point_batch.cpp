#include "app/sweep/point_batch.h"

#include <algorithm>

namespace cimsim {
namespace {

// Each batch starts with nothing to share, but its points and their networks take memory.
constexpr Count kPointsForEachWorker = 128;
constexpr std::size_t kMostGraphsInBatch = 16;

}  // namespace

PointBatch::PointBatch(Count workers) : workers_(workers) {}

void PointBatch::add(Point point) {
  auto graph = std::ranges::find(graphs_, point.inputs.graph.get());
  if (graph == graphs_.end()) graph = graphs_.insert(graph, point.inputs.graph.get());
  Place place{static_cast<std::size_t>(graph - graphs_.begin()), ChipTiming(*point.inputs.chip)};
  points_.emplace(std::move(place), std::move(point));
}

bool PointBatch::is_full() const {
  return std::ssize(points_) / workers_ >= kPointsForEachWorker ||
         graphs_.size() > kMostGraphsInBatch;
}

std::vector<Point> PointBatch::take() {
  std::vector<Point> points;
  points.reserve(points_.size());
  for (auto& [place, point] : points_) points.push_back(std::move(point));
  points_.clear();
  graphs_.clear();
  return points;
}

}  // namespace cimsim
