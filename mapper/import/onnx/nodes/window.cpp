#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

Value* max_pool(const Call& call) { return pool(call, "maxpool", call.input(0, 3)); }
Value* average_pool(const Call& call) { return pool(call, "avgpool", call.input(0, 3)); }

Value* global_pool(const Call& call) {
  const bool averages = call.node().type == "GlobalAveragePool";
  return call.draft().apply(averages ? "global_avgpool" : "global_maxpool", {call.input(0)}, {});
}

Value* lrn(const Call& call) {
  return call.draft().apply("lrn", {call.input(0)},
                            {{"size", call.integer("size")},
                             {"alpha", call.real("alpha", 1e-4)},
                             {"beta", call.real("beta", 0.75)},
                             {"offset", call.real("bias", 1)}});
}

Axes given_or_all(const Axes& given, const Value& x) {
  return given.empty() ? axis_range(0, x.rank()) : resolve_axes(given, x.rank());
}

double pad_value(const Call& call) {
  const Value* given = call.optional_input(2);
  if (given == nullptr || given->size() == 0) return call.real("value", 0);
  // Any value costs the same, so one in absent external data is no obstacle.
  return given->is_constant() ? given->scalar().value_or(0) : call.known_reals(2)[0];
}

/// Shape computations pad lists of numbers, whose values must survive.
Value* padded_constant(Draft& draft, Value* x, Count axis, Count before, Count after,
                       double value) {
  const auto border = [&](Count length) {
    Dims dims = x->dims;
    dims[axis] = length;
    return draft.filled(dims, value, x->type);
  };
  return concat(draft, {border(before), x, border(after)}, axis);
}

Value* pad(const Call& call) {
  Value* x = call.input(0);
  const Axes axes = given_or_all(call.integers_from("axes", 3), *x);
  const Dims pads = call.integers_from(call.has("paddings") ? "paddings" : "pads", 1);
  if (pads.size() != 2 * axes.size()) throw InputError("it needs two pads for each axis");
  const std::string mode = call.word("mode", {"constant", "reflect", "edge", "wrap"});
  Axes changed;
  Dims before;
  Dims after;
  for (std::size_t index = 0; index < axes.size(); ++index) {
    const Count front = pads[index];
    const Count back = pads[index + axes.size()];
    if (front == 0 && back == 0) continue;
    if (x->is_known() && mode == "constant" && std::min(front, back) >= 0) {
      x = padded_constant(call.draft(), x, axes[index], front, back, pad_value(call));
      continue;
    }
    changed.push_back(axes[index]);
    before.push_back(front);
    after.push_back(back);
  }
  if (changed.empty()) return x;
  Attributes attributes{{"axes", changed}, {"pad", joined(before, after)}, {"mode", mode}};
  if (mode == "constant") attributes["value"] = pad_value(call);
  return call.draft().apply("pad", {x}, attributes);
}

/// The result's extents, or else the factors, for some axes.
struct ResizeTarget {
  Axes axes;
  Dims sizes;
  std::vector<double> scales;
};

void keep_aspect_ratio(const Value& x, bool may_shrink_further, ResizeTarget& target) {
  std::vector<double> ratios;
  ratios.reserve(target.axes.size());
  for (std::size_t index = 0; index < target.axes.size(); ++index) {
    ratios.push_back(static_cast<double>(target.sizes[index]) /
                     static_cast<double>(x.dims[target.axes[index]]));
  }
  const double ratio = may_shrink_further ? std::ranges::min(ratios) : std::ranges::max(ratios);
  for (std::size_t index = 0; index < target.axes.size(); ++index) {
    target.sizes[index] =
        saturate(std::round(ratio * static_cast<double>(x.dims[target.axes[index]])));
  }
}

ResizeTarget resize_target(const Call& call, const Value& x, bool is_old) {
  ResizeTarget target{.axes = given_or_all(call.integers("axes"), x)};
  const bool has_sizes = !is_old && call.has_input(3) && call.input(3)->size() > 0;
  const Count operand = is_old ? 1 : 2 + static_cast<Count>(has_sizes);
  const Dims* declared = call.declared_output();
  if (call.has("scales")) {
    target.scales = call.get("scales").reals;
  } else if (!call.input(operand)->is_known() && declared != nullptr &&
             std::ssize(*declared) == x.rank() && !contains(part(*declared, 1, x.rank()), -1)) {
    call.draft().note(fmt::format(
        "the size for {} is not in the file, so its declared shape is used", call.node().name));
    return {axis_range(1, x.rank()), part(*declared, 1, x.rank())};
  } else if (has_sizes) {
    target.sizes = call.known_integers(operand);
  } else {
    target.scales = call.known_reals(operand);
  }
  if (target.sizes.size() + target.scales.size() != target.axes.size()) {
    throw InputError("it needs one size or scale for each axis");
  }
  if (target.axes[0] == 0) call.follow_batch(x, target.sizes);
  const std::string policy =
      call.word("keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"});
  if (has_sizes && policy != "stretch") keep_aspect_ratio(x, policy == "not_larger", target);
  return target;
}

/// Runtimes multiply in single precision, where 320 × 0.7 is 224 and not 223.99999.
double as_runtimes_scale(Count extent, double scale) {
  const auto length = static_cast<double>(extent);
  if (scale <= 0 || scale * length >= std::numeric_limits<float>::max()) return scale;
  const double size = std::floor(static_cast<float>(length * scale));
  return size > length * scale ? std::nextafter(size / length, size + 1) : scale;
}

ResizeTarget changed_axes(const Value& x, const ResizeTarget& target) {
  ResizeTarget changed;
  for (std::size_t index = 0; index < target.axes.size(); ++index) {
    const Count axis = target.axes[index];
    if (target.sizes.empty() ? target.scales[index] == 1 : target.sizes[index] == x.dims[axis]) {
      continue;
    }
    changed.axes.push_back(axis);
    if (target.sizes.empty())
      changed.scales.push_back(as_runtimes_scale(x.dims[axis], target.scales[index]));
    if (target.scales.empty()) changed.sizes.push_back(target.sizes[index]);
  }
  return changed;
}

Attributes resize_method(const Call& call, bool is_old) {
  std::string mode = call.word("mode", {"nearest", "linear", "cubic", "bilinear"});
  if (mode == "bilinear") mode = "linear";
  if (is_old) return {{"mode", mode}, {"coordinates", "asymmetric"}, {"rounding", "floor"}};
  return {{"mode", mode},
          {"coordinates", call.word("coordinate_transformation_mode",
                                    {"half_pixel", "pytorch_half_pixel", "half_pixel_symmetric",
                                     "tf_half_pixel_for_nn", "align_corners", "asymmetric"})},
          {"rounding",
           call.word("nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"})},
          {"cubic_a", call.real("cubic_coeff_a", -0.75)},
          {"exclude_outside", call.integer("exclude_outside", 0)}};
}

Value* resize(const Call& call) {
  Value* x = call.input(0, 1);
  const bool is_old = call.node().type == "Upsample" || call.opset() < 11;
  Attributes attributes = resize_method(call, is_old);
  const ResizeTarget target = changed_axes(*x, resize_target(call, *x, is_old));
  if (target.axes.empty()) return x;
  attributes["axes"] = target.axes;
  if (target.sizes.empty()) attributes["scale"] = target.scales;
  if (target.scales.empty()) attributes["size"] = target.sizes;
  Value* result = call.draft().apply("resize", {x}, attributes);
  const bool shrinks = std::ranges::any_of(
      target.axes, [&](Count axis) { return result->dims[axis] < x->dims[axis]; });
  if (call.flag("antialias") && shrinks && !x->is_constant()) {
    call.assume("a Resize that shrinks is read without its antialiasing filter");
  }
  return result;
}

}  // namespace

Attributes window_attributes(const Call& call, Count spatial_axes) {
  const auto listed = [&](const std::string& key, Count length, Count fallback) {
    const std::vector<Count> given = call.integers(key);
    if (!given.empty() && std::ssize(given) != length) {
      throw InputError(fmt::format("{} has {} numbers, but needs {}", key, given.size(), length));
    }
    return given.empty() ? std::vector<Count>(length, fallback) : given;
  };
  Attributes attributes{{"stride", listed("strides", spatial_axes, 1)},
                        {"dilation", listed("dilations", spatial_axes, 1)}};
  const std::string rule = call.word("auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"});
  if (rule == "NOTSET") {
    attributes["pad"] = listed("pads", 2 * spatial_axes, 0);
  } else if (rule == "VALID") {
    attributes["pad"] = std::vector<Count>(2 * spatial_axes, 0);
  } else {
    attributes["pad"] = rule == "SAME_UPPER" ? "same" : "same_lower";
  }
  return attributes;
}

Value* pool(const Call& call, const std::string& op, Value* x) {
  const std::vector<Count> kernel = call.integers("kernel_shape");
  if (std::ssize(kernel) != x->rank() - 2) {
    throw InputError("kernel_shape needs a number for each spatial axis of " + describe(x->dims));
  }
  Attributes attributes = window_attributes(call, std::ssize(kernel));
  attributes["kernel"] = kernel;
  attributes["ceil_mode"] = call.integer("ceil_mode", 0);
  if (op == "avgpool") attributes["count_pad"] = call.integer("count_include_pad", 0);
  return call.draft().apply(op, {x}, attributes);
}

Translators window_translators() {
  return {
      {"MaxPool", {max_pool}},
      {"AveragePool", {average_pool}},
      {"GlobalAveragePool", {global_pool}},
      {"GlobalMaxPool", {global_pool}},
      {"LRN", {lrn}},
      {"Pad", {pad}},
      {"Resize", {resize}},
      {"Upsample", {resize}},
  };
}

}  // namespace cimsim::onnx_import
