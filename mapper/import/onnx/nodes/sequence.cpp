// Nodes that cut a tensor into parts, and sequences of tensors.

#include <fmt/core.h>

#include <algorithm>

#include "common/arithmetic.h"
#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

/// Parts of one length, and what is left for the last.
std::vector<Count> chunk_sizes(Count extent, Count length, Count parts) {
  std::vector<Count> sizes;
  sizes.reserve(static_cast<std::size_t>(parts));
  for (Count index = 0; index < parts; ++index) {
    sizes.push_back(std::clamp<Count>(extent - index * length, 0, length));
  }
  return sizes;
}

Values cut(Draft& draft, Value* x, Count axis, const std::vector<Count>& sizes) {
  Values pieces;
  Count start = 0;
  for (const Count length : sizes) {
    if (length < 0 || length > x->dims[axis] - start) break;
    pieces.push_back(slice(draft, x, axis, {start, length, 1}));
    start += length;
  }
  if (pieces.size() != sizes.size() || start != x->dims[axis]) {
    throw InputError(
        fmt::format("its parts do not add up to axis {} of {}", axis, describe(x->dims)));
  }
  return pieces;
}

Value* split_node(const Call& call) {
  Value* x = call.input(0);
  const Count axis = resolve_axis(call.integer("axis", 0), x->rank());
  const Count parts = call.output_count();
  std::vector<Count> sizes = call.integers_from("split", 1);
  if (sizes.empty()) sizes = chunk_sizes(x->dims[axis], ceil_div(x->dims[axis], parts), parts);
  if (std::ssize(sizes) != parts) throw InputError("it needs one size for each output");
  const Values pieces = cut(call.draft(), x, axis, sizes);
  for (Count index = 1; index < parts; ++index) call.set_output(index, pieces[index]);
  return pieces[0];
}

Value* define_sequence(const Call& call, Values items) {
  call.scope().sequences[call.node().outputs[0]] = std::move(items);
  return nullptr;
}

const Values& sequence(const Call& call) {
  const auto found = call.scope().sequences.find(call.has_input(0) ? call.node().inputs[0] : "");
  if (found == call.scope().sequences.end()) throw InputError("its input is not a sequence");
  return found->second;
}

Value* split_to_sequence(const Call& call) {
  Value* x = call.input(0);
  const Count axis = resolve_axis(call.integer("axis", 0), x->rank());
  std::vector<Count> sizes = call.has_input(1) ? call.known_integers(1) : std::vector<Count>{1};
  if (!call.has_input(1) || call.input(1)->rank() == 0) {
    if (sizes[0] < 1) throw InputError("its parts must be at least 1 long");
    call.draft().expect_operators(x->dims[axis] / sizes[0]);
    sizes = chunk_sizes(x->dims[axis], sizes[0], ceil_div(x->dims[axis], sizes[0]));
  }
  Values pieces = cut(call.draft(), x, axis, sizes);
  if (!call.has_input(1) && !call.flag("keepdims", true)) {
    const Dims dims = joined(part(x->dims, 0, axis), part(x->dims, axis + 1, x->rank()));
    for (Value*& piece : pieces) piece = reshape(call.draft(), piece, dims);
  }
  return define_sequence(call, std::move(pieces));
}

Value* sequence_construct(const Call& call) { return define_sequence(call, call.inputs()); }

Value* sequence_at(const Call& call) {
  const Values& items = sequence(call);
  const Count position = call.known_integer(1);
  if (position < -std::ssize(items) || position >= std::ssize(items)) {
    throw InputError(fmt::format("a sequence of {} has no item {}", items.size(), position));
  }
  return items[position < 0 ? position + std::ssize(items) : position];
}

Value* concat_from_sequence(const Call& call) {
  Values items = sequence(call);
  if (items.empty()) throw InputError("its sequence is empty");
  const Count axis = call.integer("axis");
  if (call.flag("new_axis")) {
    for (Value*& item : items) item = unsqueeze(call.draft(), item, axis);
  }
  return concat(call.draft(), items, axis);
}

Value* sequence_empty(const Call& call) { return define_sequence(call, {}); }

Value* sequence_insert(const Call& call) {
  Values items = sequence(call);
  const Count length = std::ssize(items);
  const Count position = call.has_input(2) ? call.known_integer(2) : length;
  if (position < -length || position > length)
    throw InputError(fmt::format("a sequence of {} has no place {}", length, position));
  items.insert(items.begin() + (position < 0 ? position + length : position), call.input(1));
  return define_sequence(call, std::move(items));
}

Value* sequence_length(const Call& call) {
  return call.draft().filled({}, static_cast<double>(sequence(call).size()), kInt64);
}

Value* identity(const Call& call) {
  const bool is_sequence = call.has_input(0) &&
                           !call.scope().tensors.contains(call.node().inputs[0]) &&
                           call.scope().sequences.contains(call.node().inputs[0]);
  return is_sequence ? define_sequence(call, sequence(call)) : call.input(0);
}

}  // namespace

Translators sequence_translators() {
  return {
      {"Split", {split_node}},
      {"SplitToSequence", {split_to_sequence}},
      {"SequenceConstruct", {sequence_construct}},
      {"SequenceAt", {sequence_at}},
      {"ConcatFromSequence", {concat_from_sequence}},
      {"SequenceEmpty", {sequence_empty}},
      {"SequenceInsert", {sequence_insert}},
      {"SequenceLength", {sequence_length}},
      {"Identity", {identity}},
  };
}

}  // namespace cimsim::onnx_import
