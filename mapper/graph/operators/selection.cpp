// Operators that pick the best of many candidates. Their results have a fixed, largest size.

#include <fmt/core.h>

#include <bit>

#include "mapper/graph/operators/inference.h"
#include "mapper/graph/operators/types.h"

namespace cimsim {
namespace {

/// Four extremes, two sides, their product, the union, and the test against the threshold.
constexpr Count kOverlapSteps = 10 * kSimpleStep;
constexpr Count kBoxNumbers = 4;
/// The sample, the class and the box.
constexpr Count kChoiceNumbers = 3;

/// Each candidate is compared with the worst that is kept, and may sink through a heap of them.
Count heap_steps(Count candidates, Count kept) {
  return checked_mul(candidates,
                     static_cast<Count>(std::bit_width(static_cast<std::uint64_t>(kept))));
}

Count kept_of(Inference& in, Count candidates) {
  const Count kept = in.integer("k", 1);
  if (kept > candidates) in.fail(fmt::format("k is {}, but there are only {}", kept, candidates));
  return kept;
}

void infer_topk(Inference& in) {
  in.expect_operands(1, 1);
  in.output = in.shape(0);
  const int axis = in.axis("axis", in.output.rank(), -1);
  const Count candidates = in.output[axis];
  const Count kept = kept_of(in, candidates);
  in.flag("smallest", false);
  in.flag("indices", false);
  in.output[axis] = kept;
  in.op.access = {identity_access(in.output.rank())};
  in.op.access[0][axis] = AxisMap::all(candidates);
  in.op.whole_axes = PerAxis<bool>(in.output.rank(), false);
  in.op.whole_axes[axis] = true;
  in.op.vector_operations = ceil_div(heap_steps(candidates, kept), kept);
}

void infer_nms(Inference& in) {
  in.expect_operands(2, 2);
  const Shape scores = in.shape(0);
  const Shape boxes = in.shape(1);
  if (scores.rank() != 3 || boxes != Shape{scores[0], scores[2], kBoxNumbers}) {
    in.fail(fmt::format(
        "its scores are {} and its boxes {}, but they must be N, classes, boxes and N, boxes, 4",
        to_string(scores), to_string(boxes)));
  }
  const Count candidates = scores[2];
  const Count kept = kept_of(in, candidates);
  in.real("max_overlap", 0.5);
  if (in.has("min_score")) in.real("min_score");
  in.flag("centres", false);
  in.output = {scores[0], scores[1], kept, kChoiceNumbers};
  in.op.access = {{AxisMap::follows(0), AxisMap::follows(1), AxisMap::all(candidates)},
                  {AxisMap::follows(0), AxisMap::all(candidates), AxisMap::all(kBoxNumbers)}};
  in.op.whole_axes = {false, false, true, true};
  // The boxes are sorted, and each one that is kept is held against all that come after it.
  const Count pairs = checked_mul(kept, 2 * candidates - kept - 1) / 2;
  in.op.vector_operations =
      ceil_div(checked_add(heap_steps(candidates, candidates), checked_mul(pairs, kOverlapSteps)),
               kept * kChoiceNumbers);
}

}  // namespace

std::vector<OperatorType> selection_types() {
  constexpr OpKind kKind = OpKind::reduction;
  return {
      {"topk", kKind, infer_topk, {"k", "axis", "smallest", "indices"}, kSimpleStep, true},
      {"nms", kKind, infer_nms, {"k", "max_overlap", "min_score", "centres"}, kSimpleStep, true},
  };
}

}  // namespace cimsim
