// Post-processing. How much it selects is known only at run time, so it is taken at its most.

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

/// All the candidates, if the operand depends on the inputs.
Count most_selected(const Call& call, Count operand, Count candidates) {
  if (call.input(operand)->is_constant()) return call.known_integer(operand);
  call.assume(
      fmt::format("{} is known only at run time, so it is taken at its most, {}; "
                  "--value fixes an input",
                  excerpt(call.node().inputs[operand]), candidates));
  return candidates;
}

struct Ranking {
  Count axis = 0;
  Count kept = 0;
  bool smallest = false;
};

struct Best {
  Value* values = nullptr;
  Value* indices = nullptr;
};

Best best_of_whole_rows(Draft& draft, Value* x, Ranking ranking) {
  Dims dims = x->dims;
  dims[ranking.axis] = std::min(ranking.kept, dims[ranking.axis]);
  Attributes attributes{{"axis", ranking.axis},
                        {"k", dims[ranking.axis]},
                        {"smallest", static_cast<Count>(ranking.smallest)}};
  Value* values = draft.apply("topk", {x}, attributes, dims);
  attributes["indices"] = Count{1};
  Value* indices = draft.apply("topk", {x}, attributes, dims);
  indices->type = kInt64;
  return {values, indices};
}

/// An operator holds a whole row in the SRAM, but a detector ranks all boxes × classes at once.
/// Such a row is cut into parts, and then the parts' winners are ranked.
Best best_of(Draft& draft, Value* x, Ranking ranking) {
  constexpr Count kLongestRow = 32'768;
  const Count length = x->dims[ranking.axis];
  const Count part_length = std::max(kLongestRow, 4 * ranking.kept);
  if (length <= part_length || ranking.kept == 0 || x->is_constant())
    return best_of_whole_rows(draft, x, ranking);
  draft.expect_operators(4 * (length / part_length));
  Values values;
  Values indices;
  for (Count start = 0; start < length; start += part_length) {
    Value* piece = slice(draft, x, ranking.axis, {start, std::min(part_length, length - start), 1});
    const Best best = best_of_whole_rows(draft, piece, ranking);
    values.push_back(best.values);
    indices.push_back(add(draft, best.indices, draft.integers({start})));
  }
  const Best winners = best_of(draft, concat(draft, values, ranking.axis), ranking);
  return {winners.values, gather_elements(draft, concat(draft, indices, ranking.axis),
                                          winners.indices, ranking.axis)};
}

Value* top_k(const Call& call) {
  Draft& draft = call.draft();
  Value* x = call.input(0, 1);
  const Count axis = resolve_axis(call.integer("axis", -1), x->rank());
  Dims dims = x->dims;
  dims[axis] = call.has_input(1) ? most_selected(call, 1, dims[axis]) : call.integer("k");
  if (dims[axis] < 0 || dims[axis] > x->dims[axis]) {
    throw InputError(
        fmt::format("k is {}, but axis {} has {} elements", dims[axis], axis, x->dims[axis]));
  }
  if (!x->is_constant()) {
    draft.note(
        "TopK runs on the vector units at its worst case, once for its values and once for its "
        "indices if both are used");
  }
  const Best best = best_of(draft, x, {axis, dims[axis], !call.flag("largest", true)});
  call.set_output(1, best.indices);
  return best.values;
}

/// A threshold changes which boxes are kept, and not the cost of keeping the most.
void add_threshold(const Call& call, Count operand, const std::string& key,
                   Attributes& attributes) {
  if (!call.has_input(operand) || call.input(operand)->size() == 0) return;
  const std::optional<double> given = call.input(operand)->scalar();
  if (given && std::isfinite(*given)) attributes[key] = *given;
  if (given) return;
  call.assume(fmt::format("the threshold {} is not in the file; it changes no cost",
                          excerpt(call.node().inputs[operand])));
}

Value* non_max_suppression(const Call& call) {
  Draft& draft = call.draft();
  Value* scores = call.input(1, 3, 3);
  const Count boxes = scores->dims[2];
  const Count kept = call.has_input(2) ? std::min(most_selected(call, 2, boxes), boxes) : 0;
  if (kept < 1) throw InputError("it keeps no box; give it a max_output_boxes_per_class");
  Attributes attributes{{"k", kept},
                        {"max_overlap", 0.0},
                        {"centres", static_cast<Count>(call.flag("center_point_box"))}};
  add_threshold(call, 3, "max_overlap", attributes);
  add_threshold(call, 4, "min_score", attributes);
  Value* chosen = draft.apply("nms", {scores, call.input(0, 3, 3)}, attributes);
  chosen->type = kInt64;
  draft.note(
      fmt::format("NonMaxSuppression is taken at its largest result, {} boxes for each of {} "
                  "classes; --outputs can leave it to the host",
                  kept, scores->dims[1]));
  return reshape(draft, chosen, {chosen->size() / chosen->dims[3], chosen->dims[3]});
}

}  // namespace

Translators selection_translators() {
  return {{"TopK", {top_k}}, {"NonMaxSuppression", {non_max_suppression}}};
}

}  // namespace cimsim::onnx_import
