#include <algorithm>
#include <map>
#include <numeric>

#include "sim/reference/kernels.h"

namespace cimsim {
namespace {

using Numbers = std::vector<double>;

/// Positions from the best value to the worst. Of equal values the earlier is the better.
std::vector<std::size_t> ranking(const Numbers& values, bool smallest_first) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    return smallest_first ? values[a] < values[b] : values[a] > values[b];
  });
  return order;
}

/// A NaN has no rank. It is passed on, so that a value that was never written cannot hide.
std::optional<double> first_nan(const Numbers& values) {
  const auto found = std::ranges::find_if(values, [](double x) { return std::isnan(x); });
  return found == values.end() ? std::nullopt : std::optional(*found);
}

Numbers best_of(const Call& call, const Numbers& row) {
  Numbers best(static_cast<std::size_t>(call.integer("k")), first_nan(row).value_or(0));
  if (std::isnan(best[0])) return best;
  const std::vector<std::size_t> order = ranking(row, call.flag("smallest"));
  const bool gives_indices = call.flag("indices");
  for (std::size_t place = 0; place < best.size(); ++place)
    best[place] = gives_indices ? static_cast<double>(order[place]) : row[order[place]];
  return best;
}

/// The intersection of two boxes over their union.
double overlap(const double* a, const double* b, bool has_centres) {
  double shared = 1;
  double area_a = 1;
  double area_b = 1;
  for (const int axis : {0, 1}) {
    const auto edges = [&](const double* box) -> std::pair<double, double> {
      if (!has_centres) return std::minmax(box[axis], box[axis + 2]);
      const double half = std::abs(box[axis + 2]) / 2;
      return {box[axis] - half, box[axis] + half};
    };
    const auto [low_a, high_a] = edges(a);
    const auto [low_b, high_b] = edges(b);
    shared *= std::max(0.0, std::min(high_a, high_b) - std::max(low_a, low_b));
    area_a *= high_a - low_a;
    area_b *= high_b - low_b;
  }
  return shared > 0 ? shared / (area_a + area_b - shared) : 0;
}

/// The boxes that one class keeps, best first, and then −1 for each place that is left.
Numbers kept_boxes(const Call& call, Count sample, Count label) {
  const Count count = call.input(0).shape[2];
  const Numbers scores = values_of(call.block(0), picks_of({{sample, 1}, {label, 1}, {0, count}}));
  const Numbers boxes = values_of(call.block(1), picks_of({{sample, 1}, {0, count}, {0, 4}}));
  const auto most = static_cast<std::size_t>(call.integer("k"));
  const double filler = first_nan(scores).value_or(first_nan(boxes).value_or(-1));
  const bool has_floor = call.op.attributes.contains("min_score");
  const bool has_centres = call.flag("centres");
  const double limit = call.real("max_overlap");
  Numbers kept;
  if (!std::isnan(filler)) {
    for (const std::size_t box : ranking(scores, false)) {
      if (kept.size() == most || (has_floor && scores[box] <= call.real("min_score"))) break;
      const auto hides = [&](double other) {
        return overlap(&boxes[4 * box], &boxes[4 * static_cast<std::size_t>(other)], has_centres) >
               limit;
      };
      if (std::ranges::none_of(kept, hides)) kept.push_back(static_cast<double>(box));
    }
  }
  kept.resize(most, filler);
  return kept;
}

}  // namespace

Block evaluate_topk(const Call& call, const Region& outputs) {
  const int axis = call.axis();
  const Shape& shape = call.input(0).shape;
  std::map<Count, Numbers> rows;
  return call.tabulate(outputs, [&](const Index& index) {
    Region row;
    Count first = 0;
    for (int each = 0; each < shape.rank(); ++each) {
      row.push_back(each == axis ? Range{0, shape[each]} : Range{index[each], 1});
      first = first * shape[each] + row[each].start;
    }
    const auto [entry, is_new] = rows.try_emplace(first);
    if (is_new) entry->second = best_of(call, values_of(call.block(0), picks_of(row)));
    return entry->second[static_cast<std::size_t>(index[axis])];
  });
}

Block evaluate_nms(const Call& call, const Region& outputs) {
  std::map<std::pair<Count, Count>, Numbers> classes;
  return call.tabulate(outputs, [&](const Index& index) {
    const auto [entry, is_new] = classes.try_emplace({index[0], index[1]});
    if (is_new) entry->second = kept_boxes(call, index[0], index[1]);
    const double box = entry->second[static_cast<std::size_t>(index[2])];
    const auto column = static_cast<int>(index[3]);
    return box >= 0 && column < 2 ? static_cast<double>(index[column]) : box;
  });
}

}  // namespace cimsim
