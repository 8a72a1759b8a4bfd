#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

/// A reduction between two element-wise operators, either of which may be absent.
struct Recipe {
  std::string before;
  std::string op;
  std::string after;
};

Value* reduce_node(const Call& call, const Recipe& recipe) {
  Draft& draft = call.draft();
  Value* x = call.input(0);
  Axes axes = call.integers_from("axes", 1);
  if (axes.empty() && !call.flag("noop_with_empty_axes")) axes = axis_range(0, x->rank());
  if (!recipe.before.empty()) {
    x = recipe.before == "square" ? multiply(draft, x, x) : pointwise(draft, recipe.before, {x});
  }
  x = reduce(draft, recipe.op, x, axes, call.flag("keepdims", true));
  return recipe.after.empty() ? x : pointwise(draft, recipe.after, {x});
}

Value* arg_extreme(const Call& call) {
  Value* x = call.input(0, 1);
  const Count axis = resolve_axis(call.integer("axis", 0), x->rank());
  const bool keep_dims = call.flag("keepdims", true);
  Dims dims = x->dims;
  dims[axis] = 1;
  if (!keep_dims) dims.erase(dims.begin() + axis);
  Value* result = call.draft().apply(call.node().type == "ArgMax" ? "argmax" : "argmin", {x},
                                     {{"axis", axis},
                                      {"keep_dims", static_cast<Count>(keep_dims)},
                                      {"last_index", call.integer("select_last_index", 0)}},
                                     dims);
  result->type = kInt64;
  return result;
}

Value* cumulative_sum(const Call& call) {
  return call.draft().apply("cumsum", {call.input(0, 1)},
                            {{"axis", call.known_integer(1)},
                             {"exclusive", call.integer("exclusive", 0)},
                             {"reverse", call.integer("reverse", 0)}});
}

Value* softmax_node(const Call& call) {
  return softmax(call, call.node().type == "Softmax" ? "softmax" : "log_softmax", call.input(0),
                 call.opset());
}

}  // namespace

Value* softmax(const Call& call, const std::string& op, Value* x, Count opset) {
  const bool is_old = opset < 13;
  const Count fallback = is_old && x->rank() > 1 ? 1 : -1;
  const Count axis = resolve_axis(call.integer("axis", fallback), x->rank());
  return call.draft().apply(op, {x}, {{"axis", axis_range(axis, is_old ? x->rank() : axis + 1)}},
                            x->dims);
}

Translators reduction_translators() {
  Translators table{
      {"ArgMax", {arg_extreme}},   {"ArgMin", {arg_extreme}},      {"CumSum", {cumulative_sum}},
      {"Softmax", {softmax_node}}, {"LogSoftmax", {softmax_node}},
  };
  const std::map<std::string, Recipe> recipes{
      {"ReduceSum", {"", "reduce_sum", ""}},
      {"ReduceMean", {"", "reduce_mean", ""}},
      {"ReduceMax", {"", "reduce_max", ""}},
      {"ReduceMin", {"", "reduce_min", ""}},
      {"ReduceProd", {"", "reduce_prod", ""}},
      {"ReduceL1", {"abs", "reduce_sum", ""}},
      {"ReduceL2", {"square", "reduce_sum", "sqrt"}},
      {"ReduceSumSquare", {"square", "reduce_sum", ""}},
      {"ReduceLogSum", {"", "reduce_sum", "log"}},
      {"ReduceLogSumExp", {"exp", "reduce_sum", "log"}},
  };
  for (const auto& entry : recipes) {
    table[entry.first] = {
        [recipe = entry.second](const Call& call) { return reduce_node(call, recipe); }};
  }
  return table;
}

}  // namespace cimsim::onnx_import
