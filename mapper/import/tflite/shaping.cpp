// Operators that keep all of a tensor's elements, and those that compute shapes.

#include <algorithm>

#include "mapper/import/tflite/rewriter.h"

namespace cimsim::tflite {
namespace {

Names reshape(Rewriter& r) {
  if (r.has_input(1) && r.rank(1) == 1) return {r.node("Reshape", {r.input(0), r.input(1)})};
  const Dims given = r.integers(0);
  return {r.node("Reshape", {r.input(0), r.list(given.empty() ? r.result().dims : given)})};
}

Names squeeze(Rewriter& r) { return {r.node("Squeeze", {r.input(0), r.list(r.integers(0))})}; }

Names transpose(Rewriter& r) {
  return {r.node("Transpose", {r.input(0)}, {{"perm", whole(r.stored(1))}})};
}

Names concatenate(Rewriter& r) {
  enum Field { kAxis, kActivation };
  return {r.activated(r.node("Concat", r.inputs(), {{"axis", whole({r.integer(kAxis)})}}),
                      kActivation)};
}

Names pack(Rewriter& r) {
  const Count axis = r.integer(1);
  const std::string axes = r.list({axis});
  Names parts = r.inputs();
  for (std::string& part : parts) part = r.aside("Unsqueeze", {part, axes});
  return {r.node("Concat", parts, {{"axis", whole({axis})}})};
}

Names fill(Rewriter& r) { return {r.node("Expand", {r.input(1), r.input(0)})}; }

Names zeros_like(Rewriter& r) {
  return {r.node("Expand",
                 {r.constant({}, {0}, r.result().type_code), r.aside("Shape", {r.input(0)})})};
}

/// TFLite has a pair for each axis, and ONNX all leading pads before the trailing ones.
std::string pads_of(Rewriter& r) {
  return r.aside("Reshape", {r.transposed(r.input(1), {1, 0}), r.list({-1})});
}

Names pad(Rewriter& r) { return {r.node("Pad", {r.input(0), pads_of(r), r.optional_input(2)})}; }

Names mirror_pad(Rewriter& r) {
  const bool repeats_edge = r.flag(0);
  if (repeats_edge && std::ranges::any_of(r.stored(1), [](Count length) { return length > 1; }))
    throw Obstacle("with more than one symmetric element");
  return {
      r.node("Pad", {r.input(0), pads_of(r)}, {{"mode", word(repeats_edge ? "edge" : "reflect")}})};
}

/// How older converters write a dilated conv: each position within a block becomes a sample.
struct Blocks {
  explicit Blocks(const Rewriter& r)
      : image(r.dims(0, 4)), size(r.stored(1)), borders(r.stored(2)) {
    const auto is_sound = [](Count number) { return number >= 0 && number < Count{1} << 24; };
    if (size.size() != 2 || borders.size() != 4) throw Obstacle("on other than two axes");
    if (!std::ranges::all_of(onnx_import::joined(size, borders), is_sound) ||
        size[0] * size[1] == 0)
      throw InputError("its blocks or borders are out of range");
  }

  Dims image;
  Dims size;
  Dims borders;  ///< top, bottom, left, right
};

Names space_to_batch(Rewriter& r) {
  const auto [image, size, borders] = Blocks(r);
  const Count rows = (image[1] + borders[0] + borders[1]) / size[0];
  const Count columns = (image[2] + borders[2] + borders[3]) / size[1];
  std::string x = r.node(
      "Pad", {r.input(0), r.list({0, borders[0], borders[2], 0, 0, borders[1], borders[3], 0})});
  x = r.node("Reshape", {x, r.list({0, rows, size[0], columns, size[1], image[3]})});
  return {r.node("Reshape",
                 {r.transposed(x, {2, 4, 0, 1, 3, 5}), r.list({-1, rows, columns, image[3]})})};
}

Names batch_to_space(Rewriter& r) {
  const auto [image, size, borders] = Blocks(r);
  const Count rows = image[1] * size[0];
  const Count columns = image[2] * size[1];
  std::string x =
      r.node("Reshape", {r.input(0), r.list({size[0], size[1], -1, image[1], image[2], image[3]})});
  x = r.node("Reshape",
             {r.transposed(x, {2, 3, 0, 4, 1, 5}), r.list({-1, rows, columns, image[3]})});
  return {r.node("Slice", {x, r.list({borders[0], borders[2]}),
                           r.list({rows - borders[1], columns - borders[3]}), r.list({1, 2})})};
}

}  // namespace

Rewrites shaping_rewrites() {
  return {
      {"RESHAPE", reshape},
      {"SQUEEZE", squeeze},
      {"EXPAND_DIMS", same_as("Unsqueeze")},
      {"TRANSPOSE", transpose},
      {"CONCATENATION", concatenate},
      {"PACK", pack},
      {"TILE", same_as("Tile")},
      {"BROADCAST_TO", same_as("Expand")},
      {"PAD", pad},
      {"PADV2", pad},
      {"MIRROR_PAD", mirror_pad},
      {"SPACE_TO_BATCH_ND", space_to_batch},
      {"BATCH_TO_SPACE_ND", batch_to_space},
      {"SHAPE", same_as("Shape")},
      {"RANGE", same_as("Range")},
      {"FILL", fill},
      {"ZEROS_LIKE", zeros_like},
  };
}

}  // namespace cimsim::tflite
