#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "mapper/graph/operators/resampling.h"
#include "mapper/graph/operators/sliding.h"
#include "mapper/graph/operators/types.h"

namespace cimsim {
namespace {

/// A resize's region function is fitted to every output index, which must stay quick.
constexpr Count kMaxResizedExtent = Count{1} << 22;

void infer_maxpool(Inference& in) {
  in.expect_operands(1, 1);
  in.expect_spatial_axes(1, 3);
  const Shape x = in.shape(0);
  const Counts kernel = in.per_axis("kernel", x.rank() - 2, 1);
  SlidingWindow window(in, kernel, kernel);
  in.output = {x[0], x[1]};
  Access access = identity_access(2);
  window.slide(in.flag("ceil_mode", false), access);
  for (int axis = 0; axis < kernel.rank(); ++axis) {
    const Count pad = std::max(window.padding().before[axis], window.padding().after[axis]);
    if (pad >= window.span(axis)) {
      in.fail(fmt::format("pad is {}, but must be less than the kernel's span of {}", pad,
                          window.span(axis)));
    }
  }
  in.op.access = {access};
  in.op.vector_operations = elements(kernel);
  in.op.channels_last = true;
}

void infer_avgpool(Inference& in) {
  in.flag("count_pad", false);
  infer_maxpool(in);
}

void infer_lrn(Inference& in) {
  in.expect_operands(1, 1);
  in.expect_spatial_axes(0, 3);
  const Count size = in.integer("size", 1);
  in.real("alpha", 1e-4);
  in.real("beta", 0.75);
  in.real("offset", 1);
  in.output = in.shape(0);
  Access access = identity_access(in.output.rank());
  access[1] = {.source = 1, .first = -((size - 1) / 2), .last = size / 2};
  in.op.access = {access};
  in.op.vector_operations = size + kTableStep + kSimpleStep;
  in.op.channels_last = in.output.rank() > 2;
}

/// Starts from a result like the input, and returns the axes that may change.
PerAxis<int> changed_axes(Inference& in) {
  in.expect_operands(1, 1);
  in.output = in.shape(0);
  const int rank = in.output.rank();
  in.op.access = {identity_access(rank)};
  std::vector<Count> spatial;
  for (int axis = 2; axis < rank; ++axis) spatial.push_back(axis);
  return in.axes("axes", rank, spatial.empty() ? std::nullopt : std::optional(spatial));
}

void prefer_channels_last_if_spatial(Inference& in) {
  const Shape x = in.shape(0);
  in.op.channels_last = x.rank() > 2 && x[0] == in.output[0] && x[1] == in.output[1];
}

AxisMap padded_axis(int axis, Count extent, Count before, Count after, const std::string& mode) {
  AxisMap map{.source = axis, .first = -before, .last = -before};
  const Count lead = std::max<Count>(before, 0);
  const Count trail = std::max<Count>(after, 0);
  if (mode == "constant" || lead + trail == 0) return map;
  const bool bounces = mode == "reflect" && std::max(lead, trail) >= extent;
  if (mode == "wrap" || bounces) return AxisMap::all(extent);
  // An index d beyond an end reads d away from itself at the edge, and 2d away in the mirror.
  const Count reach = mode == "reflect" ? 2 : 1;
  map.first -= reach * trail;
  map.last += reach * lead;
  return map;
}

void infer_pad(Inference& in) {
  const PerAxis<int> axes = changed_axes(in);
  const Padding padding = read_padding(in, axes.rank());
  const std::string mode = in.word("mode", {"constant", "reflect", "edge", "wrap"});
  in.real("value", 0);
  for (int i = 0; i < axes.rank(); ++i) {
    Count& extent = in.output[axes[i]];
    if (std::min(padding.before[i], padding.after[i]) <= -extent) {
      in.fail(fmt::format("pad crops all of axis {}, which is {} long", axes[i], extent));
    }
    in.op.access[0][axes[i]] =
        padded_axis(axes[i], extent, padding.before[i], padding.after[i], mode);
    extent += padding.before[i] + padding.after[i];
  }
  prefer_channels_last_if_spatial(in);
}

/// The tightest map, with the slope input / output, that covers every output's samples.
AxisMap resized_axis(int axis, const Resampling& resampling, Count input, Count output) {
  const Count common = std::gcd(input, output);
  AxisMap map{.source = axis,
              .stride = input / common,
              .first = std::numeric_limits<Count>::max(),
              .last = std::numeric_limits<Count>::min(),
              .divisor = output / common};
  for (Count index = 0; index < output; ++index) {
    const std::vector<SourcePoint> samples = resampling.samples(index);
    const Count base = index * map.stride;
    map.first = std::min(map.first, (samples.front().index + 1) * map.divisor - 1 - base);
    map.last = std::max(map.last, samples.back().index * map.divisor - base);
  }
  map.first = std::min(map.first, map.last);
  return map;
}

Counts resized_extents(Inference& in, const PerAxis<int>& axes) {
  if (in.has("scale") == in.has("size")) in.fail("give either scale or size");
  if (in.has("size")) return in.per_axis("size", axes.rank(), 1);
  Counts sizes;
  for (const double scale : in.reals("scale", axes.rank())) {
    const double size = std::floor(static_cast<double>(in.output[axes[sizes.rank()]]) * scale);
    if (size < 1 || size > static_cast<double>(kMaxTensorElements)) {
      in.fail(fmt::format("scale is {}, which makes an axis {} long", scale, size));
    }
    sizes.push_back(static_cast<Count>(size));
  }
  return sizes;
}

void infer_resize(Inference& in) {
  const PerAxis<int> axes = changed_axes(in);
  const Counts sizes = resized_extents(in, axes);
  const std::string mode = in.word("mode", {"nearest", "linear", "cubic"});
  in.word("coordinates", {"half_pixel", "pytorch_half_pixel", "half_pixel_symmetric",
                          "tf_half_pixel_for_nn", "align_corners", "asymmetric"});
  in.word("rounding", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"});
  in.real("cubic_a", -0.75);
  in.flag("exclude_outside", false);
  for (int i = 0; i < axes.rank(); ++i) {
    const Count input = in.output[axes[i]];
    if (std::max(input, sizes[i]) > kMaxResizedExtent) {
      in.fail(fmt::format("axis {} goes from {} to {}; the limit for a resized axis is {}", axes[i],
                          input, sizes[i], kMaxResizedExtent));
    }
    in.output[axes[i]] = sizes[i];
    AxisMap& map = in.op.access[0][axes[i]];
    map = resized_axis(axes[i], Resampling(in.op.attributes, i, input, sizes[i]), input, sizes[i]);
    if (mode != "nearest" && !map.is_identity())
      in.op.vector_operations *= mode == "linear" ? 2 : 4;
  }
  prefer_channels_last_if_spatial(in);
}

}  // namespace

std::vector<OperatorType> window_types() {
  constexpr OpKind kKind = OpKind::window;
  return {
      {"maxpool", kKind, infer_maxpool, {"kernel", "stride", "dilation", "pad", "ceil_mode"}},
      {"avgpool",
       kKind,
       infer_avgpool,
       {"kernel", "stride", "dilation", "pad", "ceil_mode", "count_pad"}},
      {"lrn", kKind, infer_lrn, {"size", "alpha", "beta", "offset"}},
      {"pad", kKind, infer_pad, {"pad", "mode", "value", "axes"}},
      {"resize",
       kKind,
       infer_resize,
       {"scale", "size", "axes", "mode", "coordinates", "rounding", "cubic_a", "exclude_outside"}},
  };
}

}  // namespace cimsim
