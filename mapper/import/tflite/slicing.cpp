// Operators that select some of a tensor's elements. Their bounds may be computed from shapes, so
// they stay tensors, which the ONNX importer folds.

#include <algorithm>
#include <numeric>
#include <ranges>

#include "mapper/import/tflite/rewriter.h"

namespace cimsim::tflite {
namespace {

/// Beyond the end of any axis.
constexpr Count kFarEnd = Count{1} << 48;

Names slice(Rewriter& r) {
  const std::string to_the_end = r.aside("Less", {r.input(2), r.index(0)});
  const std::string ends =
      r.aside("Where", {to_the_end, r.index(kFarEnd), r.aside("Add", {r.input(1), r.input(2)})});
  return {r.node("Slice", {r.input(0), r.input(1), ends})};
}

/// NumPy's indexing. Each entry of the bounds is a range, an index, a new axis or an ellipsis.
class StridedSlice {
 public:
  explicit StridedSlice(Rewriter& r) : r_(&r), steps_(r.stored(3)), x_(r.input(0)) {
    if (std::ssize(steps_) > Count{2} * kMaxRank) throw InputError("it has too many strides");
    ends_ = r.flag(kEndIsOffset) ? r.aside("Add", {r.input(1), r.input(2)}) : r.input(2);
  }

  std::string result() {
    std::vector<std::pair<Count, Count>> indexed;  // the entry and its axis
    std::vector<Count> new_axes;
    Count axis = 0;
    for (Count entry = 0; entry < std::ssize(steps_); ++entry) {
      if (is_set(kEllipsis, entry)) {
        if (r_->rank(0) == 0) throw Obstacle("with an ellipsis on a tensor of unknown shape");
        axis = r_->rank(0) - axes_named_after(entry);
      } else if (is_set(kNewAxis, entry)) {
        new_axes.push_back(axis - std::ssize(indexed) + std::ssize(new_axes));
      } else if (is_set(kShrink, entry)) {
        indexed.emplace_back(entry, axis++);
      } else {
        add_range(entry, axis++);
      }
    }
    if (!axes_.empty()) {
      const auto joined = [this](const Names& parts) {
        return r_->aside("Concat", parts, {{"axis", whole({0})}});
      };
      x_ = r_->node("Slice",
                    {x_, joined(firsts_), joined(lasts_), r_->list(axes_), r_->list(range_steps_)});
    }
    for (const auto& [entry, at] : std::views::reverse(indexed))
      x_ = r_->node("Gather", {x_, r_->aside("Gather", {r_->input(1), r_->index(entry)})},
                    {{"axis", whole({at})}});
    return new_axes.empty() ? x_ : r_->node("Unsqueeze", {x_, r_->list(new_axes)});
  }

 private:
  enum Field { kFromStart, kToEnd, kEllipsis, kNewAxis, kShrink, kEndIsOffset };

  bool is_set(Field mask, Count entry) const { return (r_->integer(mask) >> entry & 1) != 0; }

  Count axes_named_after(Count entry) const {
    Count count = 0;
    while (++entry < std::ssize(steps_)) count += is_set(kNewAxis, entry) ? 0 : 1;
    return count;
  }

  void add_range(Count entry, Count axis) {
    const Count onwards = steps_[entry] > 0 ? kFarEnd : -kFarEnd;
    const auto bound = [&](Field mask, const std::string& given, Count open) {
      return is_set(mask, entry) ? r_->list({open})
                                 : r_->aside("Gather", {given, r_->list({entry})});
    };
    firsts_.push_back(bound(kFromStart, r_->input(1), -onwards));
    lasts_.push_back(bound(kToEnd, ends_, onwards));
    axes_.push_back(axis);
    range_steps_.push_back(steps_[entry]);
  }

  Rewriter* r_;
  std::vector<Count> steps_;
  std::string x_;
  std::string ends_;
  Names firsts_;
  Names lasts_;
  std::vector<Count> axes_;
  std::vector<Count> range_steps_;
};

Names split(Rewriter& r) {
  return r.nodes("Split", {r.input(1)}, {{"axis", whole({r.stored_number(0)})}},
                 std::ssize(r.op().outputs));
}

Names split_by_sizes(Rewriter& r) {
  const Count axis = onnx_import::resolve_axis(r.stored_number(2), r.rank(0));
  Dims sizes = r.stored(1);
  const double given = std::accumulate(sizes.begin(), sizes.end(), 1.0);
  std::ranges::replace(sizes, -1, r.tensor(0).dims[axis] - onnx_import::saturate(given));
  return r.nodes("Split", {r.input(0), r.list(sizes)}, {{"axis", whole({axis})}},
                 std::ssize(r.op().outputs));
}

Names unpack(Rewriter& r) {
  Names parts(r.op().outputs.size());
  for (Count at = 0; at < std::ssize(parts); ++at)
    parts[at] = r.node("Gather", {r.input(0), r.index(at)}, {{"axis", whole({r.integer(1)})}});
  return parts;
}

Names gather(Rewriter& r) {
  enum Field { kAxis, kBatchAxes };
  const Count axis = r.integer(kAxis) + (r.integer(kAxis) < 0 ? r.rank(0) : 0);
  const Count batch_axes = r.integer(kBatchAxes) + (r.integer(kBatchAxes) < 0 ? r.rank(1) : 0);
  if (batch_axes == 0)
    return {r.node("Gather", {r.input(0), r.input(1)}, {{"axis", whole({axis})}})};
  if (batch_axes != axis) throw Obstacle("with axes between its batch and its indices");
  return {r.node("GatherND", {r.input(0), r.aside("Unsqueeze", {r.input(1), r.list({-1})})},
                 {{"batch_dims", whole({axis})}})};
}

Names embedding_lookup(Rewriter& r) { return {r.node("Gather", {r.input(1), r.input(0)})}; }

Names reverse(Rewriter& r) {
  const std::vector<Count> axes = r.stored(1);
  const auto each = [&](Count value) { return r.list(std::vector(axes.size(), value)); };
  return {r.node("Slice", {r.input(0), each(-1), each(-kFarEnd), r.list(axes), each(-1)})};
}

}  // namespace

Rewrites slicing_rewrites() {
  return {
      {"SLICE", slice},
      {"STRIDED_SLICE", [](Rewriter& r) -> Names { return {StridedSlice(r).result()}; }},
      {"SPLIT", split},
      {"SPLIT_V", split_by_sizes},
      {"UNPACK", unpack},
      {"GATHER", gather},
      {"GATHER_ND", same_as("GatherND")},
      {"EMBEDDING_LOOKUP", embedding_lookup},
      {"REVERSE_V2", reverse},
  };
}

}  // namespace cimsim::tflite
