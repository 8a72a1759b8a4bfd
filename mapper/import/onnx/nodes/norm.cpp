#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

constexpr double kUsualEpsilon = 1e-5;
constexpr double kRuntimeEpsilon = 1e-12;  // the default of ONNX Runtime's fused norms

/// A parameter with a value for each channel, shaped so that it broadcasts with `x`.
Value* per_channel(Draft& draft, const Value& x, Value* parameter) {
  return reshape(draft, parameter, along_axis(x.rank(), 1, x.dims[1]));
}

Value* batch_norm(const Call& call) {
  Draft& draft = call.draft();
  if (call.flag("training_mode")) {
    throw InputError("it is in training mode; export the model for inference");
  }
  Value* x = call.input(0, 2);
  Value* variance = add(draft, call.input(4), draft.number(call.real("epsilon", kUsualEpsilon)));
  Value* scale = multiply(draft, call.input(1), pointwise(draft, "rsqrt", {variance}));
  Value* shift = pointwise(draft, "sub", {call.input(2), multiply(draft, call.input(3), scale)});
  if (scale->rank() > 1 && scale->size() != x->dims[1]) {
    return scale_and_shift(draft, x, scale, shift);  // opset 7's statistics for each position
  }
  if (!scale->is_constant() || !shift->is_constant()) {
    return scale_and_shift(draft, x, per_channel(draft, *x, scale), per_channel(draft, *x, shift));
  }
  const Dims channels{x->dims[1]};
  return draft.apply("batchnorm",
                     {x, reshape(draft, scale, channels), reshape(draft, shift, channels)},
                     {{"axis", Count{1}}}, x->dims);
}

Value* with_channel_parameters(const Call& call, const std::string& op, Attributes attributes) {
  Draft& draft = call.draft();
  Value* x = call.input(0, 2);
  attributes["epsilon"] = call.real("epsilon", kUsualEpsilon);
  attributes["affine"] = Count{0};
  const auto parameter = [&](Count index) {
    // Opset 18 has one value for each group.
    Value* given = call.input(index, 1);
    Value* repeated = expand(draft, reshape(draft, given, {given->size(), 1}),
                             {given->size(), x->dims[1] / given->size()});
    return per_channel(draft, *x, repeated);
  };
  Value* scale = parameter(1);
  Value* shift = parameter(2);
  return scale_and_shift(draft, draft.apply(op, {x}, attributes), scale, shift);
}

Value* instance_norm(const Call& call) { return with_channel_parameters(call, "instancenorm", {}); }

Value* group_norm(const Call& call) {
  return with_channel_parameters(call, "groupnorm", {{"groups", call.integer("num_groups")}});
}

Axes trailing_axes(const Call& call, const Value& x) {
  return axis_range(resolve_axis(call.integer("axis", -1), x.rank()), x.rank());
}

Value* rms_norm(const Call& call) {
  Value* x = call.input(0, 1);
  Value* y = normalise(call.draft(), "rmsnorm", x, trailing_axes(call, *x),
                       call.real("epsilon", kUsualEpsilon));
  return multiply(call.draft(), y, call.input(1));
}

Value* layer_norm(const Call& call) {
  Draft& draft = call.draft();
  Value* x = call.input(0, 1);
  const Axes axes = trailing_axes(call, *x);
  const double epsilon = call.real("epsilon", kUsualEpsilon);
  if (call.output_count() > 1) {
    Value* mean = reduce(draft, "reduce_mean", x, axes, true);
    Value* centred = pointwise(draft, "sub", {x, mean});
    Value* variance = reduce(draft, "reduce_mean", multiply(draft, centred, centred), axes, true);
    call.set_output(1, mean);
    call.set_output(2, pointwise(draft, "rsqrt", {add(draft, variance, draft.number(epsilon))}));
  }
  return scale_and_shift(draft, normalise(draft, "layernorm", x, axes, epsilon), call.input(1),
                         call.optional_input(2));
}

Value* mean_variance_norm(const Call& call) {
  Value* x = call.input(0, 1);
  const Axes axes = call.has("axes") ? call.integers("axes") : Axes{0, 2, 3};
  return normalise(call.draft(), "layernorm", x, resolve_axes(axes, x->rank()), 0);
}

Value* lp_norm(const Call& call) {
  Draft& draft = call.draft();
  Value* x = call.input(0, 1);
  const bool is_l1 = call.integer("p", 2) == 1;
  Value* sum =
      reduce(draft, "reduce_sum", is_l1 ? pointwise(draft, "abs", {x}) : multiply(draft, x, x),
             {call.integer("axis", -1)}, true);
  return pointwise(draft, "div", {x, is_l1 ? sum : pointwise(draft, "sqrt", {sum})});
}

Value* last_axis_norm(const Call& call, const std::string& op, Value* x, Value* scale,
                      Value* shift) {
  Value* y = normalise(call.draft(), op, x, {resolve_axis(-1, x->rank())},
                       call.real("epsilon", kRuntimeEpsilon));
  return scale_and_shift(call.draft(), y, scale, shift);
}

Value* skip_norm(const Call& call) {
  Draft& draft = call.draft();
  const bool is_rms = call.node().type == "SkipSimplifiedLayerNormalization";
  Value* biased =
      scale_and_shift(draft, call.input(0), nullptr, call.optional_input(is_rms ? 3 : 4));
  Value* sum = add(draft, biased, call.input(1));
  call.set_output(3, sum);
  return last_axis_norm(call, is_rms ? "rmsnorm" : "layernorm", sum, call.input(2),
                        is_rms ? nullptr : call.optional_input(3));
}

Value* embed_norm(const Call& call) {
  Draft& draft = call.draft();
  Value* tokens = call.input(0, 2, 2);
  Value* positions = call.has_input(8) ? call.input(8) : counting(draft, tokens->dims[1]);
  Value* words = gather(draft, call.input(2), tokens, 0);
  Value* sum = add(draft, words, gather(draft, call.input(3), positions, 0));
  if (call.has_input(1)) sum = add(draft, sum, gather(draft, call.input(4), call.input(1), 0));
  call.set_output(1, call.has_input(7)
                         ? reduce(draft, "reduce_sum", call.input(7), {1}, false)
                         : draft.filled({tokens->dims[0]}, static_cast<double>(tokens->dims[1])));
  call.set_output(2, sum);
  return last_axis_norm(call, "layernorm", sum, call.input(5), call.input(6));
}

}  // namespace

Translators norm_translators() {
  return {
      {"BatchNormalization", {batch_norm}},
      {"InstanceNormalization", {instance_norm}},
      {"GroupNormalization", {group_norm}},
      {"LayerNormalization", {layer_norm}},
      {"RMSNormalization", {rms_norm}},
      {"SimplifiedLayerNormalization", {rms_norm}},
      {"MeanVarianceNormalization", {mean_variance_norm}},
      {"LpNormalization", {lp_norm}},
      {"com.microsoft.SkipLayerNormalization", {skip_norm}},
      {"com.microsoft.SkipSimplifiedLayerNormalization", {skip_norm}},
      {"com.microsoft.EmbedLayerNormalization", {embed_norm}},
  };
}

}  // namespace cimsim::onnx_import
