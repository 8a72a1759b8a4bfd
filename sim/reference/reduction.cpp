#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "sim/reference/kernels.h"

namespace cimsim {
namespace {

using Values = std::vector<double>;

PerAxis<bool> marked(const PerAxis<int>& axes, int rank) {
  PerAxis<bool> marks(rank, false);
  for (const int axis : axes) marks[axis] = true;
  return marks;
}

PerAxis<bool> spatial_axes(int rank) {
  PerAxis<bool> marks(rank, true);
  marks[0] = marks[1] = false;
  return marks;
}

/// Gives the part of the input that one output of a shrinking reduction covers.
class Sources {
 public:
  explicit Sources(const Call& call)
      : shape_(call.input(0).shape),
        reduced_(reduced_axes(call)),
        keeps_axes_(!call.op.attributes.contains("keep_dims") || call.flag("keep_dims")) {}

  Region of(const Index& output) const {
    Region region;
    int next = 0;
    for (int axis = 0; axis < shape_.rank(); ++axis) {
      region.push_back(reduced_[axis] ? Range{0, shape_[axis]} : Range{output[next], 1});
      if (!reduced_[axis] || keeps_axes_) ++next;
    }
    return region;
  }

 private:
  Shape shape_;
  PerAxis<bool> reduced_;
  bool keeps_axes_;
};

Values read(const Call& call, const Region& region) {
  return values_of(call.block(0), picks_of(region));
}

double position_of_extreme(const Call& call, Values row) {
  const bool from_end = call.flag("last_index");
  if (from_end) std::ranges::reverse(row);
  const auto found =
      call.is("argmax") ? std::ranges::max_element(row) : std::ranges::min_element(row);
  return static_cast<double>(from_end ? row.end() - 1 - found : found - row.begin());
}

Block running_sums(const Call& call, const Region& outputs) {
  const int axis = call.axis();
  const Count skipped = call.flag("exclusive") ? 1 : 0;
  const bool reverse = call.flag("reverse");
  return call.tabulate(outputs, [&](Index index) {
    const Count end = reverse ? call.input(0).shape[axis] : index[axis] + 1 - skipped;
    double sum = 0;
    for (index[axis] = reverse ? index[axis] + skipped : 0; index[axis] < end; ++index[axis]) {
      sum += call.block(0).at(index);
    }
    return sum;
  });
}

/// Each feature of the first half turns with its partner in the second. The table has the cosines,
/// and then the sines.
Block rotate_pairs(const Call& call, const Region& outputs) {
  const Count pairs = call.input(1).shape[1] / 2;
  return call.tabulate(outputs, [&](Index index) {
    const int last = index.rank() - 1;
    const Count feature = index[last];
    const double own = call.block(0).at(index);
    if (feature >= 2 * pairs) return own;
    const double cosine = call.block(1).at({index[last - 1], feature % pairs});
    const double sine = call.block(1).at({index[last - 1], pairs + feature % pairs});
    index[last] = (feature + pairs) % (2 * pairs);
    return own * cosine + call.block(0).at(index) * (feature < pairs ? -sine : sine);
  });
}

/// A softmax or norm subtracts `centre` from a row's elements, and then divides by `spread`.
struct RowStatistics {
  double centre = 0;
  double spread = 0;
};

bool is_softmax(const Call& call) { return call.is("softmax") || call.is("log_softmax"); }

RowStatistics statistics_of(const Call& call, const Values& row) {
  RowStatistics row_statistics;
  auto& [centre, spread] = row_statistics;
  if (is_softmax(call)) {
    centre = std::ranges::max(row);
    for (const double x : row) spread += std::exp(x - centre);
    return row_statistics;
  }
  const auto count = static_cast<double>(row.size());
  if (!call.is("rmsnorm")) centre = std::accumulate(row.begin(), row.end(), 0.0) / count;
  for (const double x : row) spread += (x - centre) * (x - centre);
  spread = std::sqrt(spread / count + call.real("epsilon"));
  return row_statistics;
}

bool is_channel_norm(const Call& call) { return call.is("groupnorm") || call.is("instancenorm"); }

/// The extents of the parts of the input that are normalised together.
Shape row_shape(const Call& call) {
  Shape shape = call.input(0).shape;
  const PerAxis<bool> spanned =
      is_channel_norm(call) ? spatial_axes(shape.rank()) : marked(call.axes("axis"), shape.rank());
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (!spanned[axis]) shape[axis] = 1;
  }
  if (call.is("groupnorm")) shape[1] = call.input(0).shape[1] / call.integer("groups");
  return shape;
}

Block normalise(const Call& call, const Region& outputs) {
  const Shape& shape = call.input(0).shape;
  const Shape row = row_shape(call);
  const bool exponential = call.is("softmax");
  const bool logarithmic = call.is("log_softmax");
  const Block& data = call.block(0);
  std::map<Count, RowStatistics> rows;
  Block results = call.tabulate(outputs, [&](const Index& index) {
    Region region;
    Count first = 0;
    for (int axis = 0; axis < row.rank(); ++axis) {
      region.push_back({index[axis] - index[axis] % row[axis], row[axis]});
      first = first * shape[axis] + region[axis].start;
    }
    const auto [entry, is_new] = rows.try_emplace(first);
    if (is_new) entry->second = statistics_of(call, read(call, region));
    const double centred = data.at(index) - entry->second.centre;
    if (logarithmic) return centred - std::log(entry->second.spread);
    return (exponential ? std::exp(centred) : centred) / entry->second.spread;
  });
  const auto apply = [&](int operand, auto function) {
    if (operand >= call.operand_count()) return;
    const Values parameter =
        is_channel_norm(call) ? call.along(operand, 1, outputs) : call.broadcast(operand, outputs);
    std::ranges::transform(results.values(), parameter, results.values().begin(), function);
  };
  apply(1, std::multiplies());
  apply(2, std::plus());
  return results;
}

}  // namespace

PerAxis<bool> reduced_axes(const Call& call) {
  const int rank = call.input(0).shape.rank();
  if (call.op.attributes.contains("axes")) return marked(call.axes("axes"), rank);
  return call.op.attributes.contains("axis") ? marked({call.axis()}, rank) : spatial_axes(rank);
}

int split_axis(const Call& call) {
  const PerAxis<bool> reduced = reduced_axes(call);
  for (int axis = 0; axis < reduced.rank(); ++axis) {
    if (reduced[axis] && call.input(0).shape[axis] > 1) return axis;
  }
  return kNone;
}

void accumulate_reduction(const Call& call, Interval steps, Block& sums) {
  const Sources sources(call);
  const int axis = split_axis(call);
  auto sum = sums.values().begin();
  for_each_index(sums.region(), [&](const Index& output) {
    Region region = sources.of(output);
    if (axis != kNone) region[axis] = {steps.begin, steps.size()};
    for (const double x : read(call, region)) *sum = combine(call.op, *sum, x);
    ++sum;
  });
}

Block evaluate_reduction(const Call& call, const Region& outputs) {
  if (call.is("rotary")) return rotate_pairs(call, outputs);
  if (call.is("topk")) return evaluate_topk(call, outputs);
  if (call.is("nms")) return evaluate_nms(call, outputs);
  if (call.is("cumsum")) return running_sums(call, outputs);
  if (!call.op.attributes.contains("keep_dims")) return normalise(call, outputs);
  const Sources sources(call);
  return call.tabulate(outputs, [&](const Index& output) {
    const Values row = read(call, sources.of(output));
    return call.is("reduce_prod") ? std::accumulate(row.begin(), row.end(), 1.0, std::multiplies())
                                  : position_of_extreme(call, row);
  });
}

}  // namespace cimsim
