#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/arithmetic.h"
#include "mapper/import/onnx/strided_read.h"
#include "mapper/import/onnx/tensor_ops.h"

namespace cimsim::onnx_import {
namespace {

bool has_data(const Value& value) { return value.is_constant() && !value.data.empty(); }

std::vector<double> concatenated(const Values& parts, const Dims& dims, Count axis) {
  std::vector<double> data;
  const Count outer = element_count(dims, 0, axis);
  for (Count block = 0; block < outer; ++block) {
    for (const Value* piece : parts) {
      const Count length = piece->size() / outer;
      for (Count index = block * length; index < (block + 1) * length; ++index) {
        data.push_back(piece->data.empty() ? std::nan("") : piece->data[index]);
      }
    }
  }
  return data;
}

std::vector<Count> checked_indices(const Value& indices, Count extent) {
  std::vector<Count> checked;
  for (const double element : indices.data) {
    const Count index = saturate(element);
    if (index < -extent || index >= extent) {
      throw InputError(fmt::format("index {} is outside an axis of extent {}", index, extent));
    }
    checked.push_back(index < 0 ? index + extent : index);
  }
  return checked;
}

std::optional<Range> as_rising_range(const std::vector<Count>& indices) {
  if (indices.empty()) return std::nullopt;
  const Range range{indices[0], std::ssize(indices),
                    indices.size() > 1 ? indices[1] - indices[0] : 1};
  for (Count position = 0; position < range.count; ++position) {
    if (indices[position] != range.start + position * range.step) return std::nullopt;
  }
  return range.step > 0 ? std::optional(range) : std::nullopt;
}

std::vector<double> gathered(const Value& x, const std::vector<Count>& indices, Count axis) {
  std::vector<double> data;
  const Count inner = element_count(x.dims, axis + 1, x.rank());
  for (Count block = 0; block < element_count(x.dims, 0, axis); ++block) {
    for (const Count index : indices) {
      const auto row = x.data.begin() + (block * x.dims[axis] + index) * inner;
      data.insert(data.end(), row, row + inner);
    }
  }
  return data;
}

}  // namespace

Value* reshape(Draft& draft, Value* x, const Dims& dims) {
  if (x->dims == dims) return x;
  if (element_count(dims) != x->size()) {
    throw InputError(fmt::format("{} cannot be reshaped to {}", describe(x->dims), describe(dims)));
  }
  if (!x->is_constant()) {
    return draft.apply("reshape", {x}, {{"shape", raised_to_rank(dims, 1)}}, dims);
  }
  Value*& result = draft.derived(x, "reshape " + describe(dims));
  if (result == nullptr) {
    result = draft.apply("reshape", {x}, {}, dims);
    if (draft.can_fold(dims)) draft.fill(result, x->data);
  }
  return result;
}

Value* unsqueeze(Draft& draft, Value* x, Count axis) {
  Dims dims = x->dims;
  dims.insert(dims.begin() + resolve_axis(axis, x->rank() + 1), 1);
  return reshape(draft, x, dims);
}

Value* transpose(Draft& draft, Value* x, const Axes& permutation) {
  if (std::ssize(permutation) != x->rank()) {
    throw InputError(fmt::format("a permutation of {} axes does not fit shape {}",
                                 permutation.size(), describe(x->dims)));
  }
  const Axes order = resolve_axes(permutation, x->rank());
  if (std::ranges::is_sorted(order)) return x;
  const Dims dims = permuted(x->dims, order);
  if (!x->is_constant()) return draft.apply("transpose", {x}, {{"perm", order}}, dims);
  Value*& result = draft.derived(x, "transpose " + describe(order));
  if (result == nullptr) {
    result = draft.apply("transpose", {x}, {}, dims);
    draft.derived(result, "transpose " + describe(inverse(order))) = x;
    if (has_data(*x) && draft.can_fold(dims)) {
      draft.fill(result,
                 strided_read(x->data, 0, dims, permuted(row_major_strides(x->dims), order)));
    }
  }
  return result;
}

Value* swap_last_axes(Draft& draft, Value* x) {
  Axes order = axis_range(0, x->rank());
  std::swap(order[resolve_axis(-2, x->rank())], order[x->rank() - 1]);
  return transpose(draft, x, order);
}

std::vector<Range> whole_ranges(const Value& x) {
  std::vector<Range> ranges;
  ranges.reserve(x.dims.size());
  for (const Count extent : x.dims) ranges.push_back({0, extent, 1});
  return ranges;
}

Value* slice(Draft& draft, Value* x, const std::vector<Range>& ranges) {
  Dims dims;
  Dims strides = row_major_strides(x->dims);
  Count first = 0;
  std::map<std::string, std::vector<Count>> cut;
  for (Count axis = 0; axis < x->rank(); ++axis) {
    Range range = ranges[axis];
    if (range.count <= 1) range.step = 1;
    const Count last = range.start + (range.count - 1) * range.step;
    if (range.count > 0 &&
        (std::min(range.start, last) < 0 || std::max(range.start, last) >= x->dims[axis])) {
      throw InputError(fmt::format("axis {} of {} has no elements {} to {}", axis,
                                   describe(x->dims), range.start, last));
    }
    dims.push_back(range.count);
    first += range.start * strides[axis];
    strides[axis] *= range.step;
    if (range == Range{0, x->dims[axis], 1}) continue;
    cut["axis"].push_back(axis);
    cut["start"].push_back(range.start);
    cut["size"].push_back(range.count);
    cut["step"].push_back(range.step);
  }
  if (cut.empty()) return x;
  if (!x->is_constant()) return draft.apply("slice", {x}, {cut.begin(), cut.end()}, dims);
  Value*& result =
      draft.derived(x, fmt::format("slice {} {} {}", first, describe(dims), describe(strides)));
  if (result != nullptr) return result;
  result = draft.apply("slice", {x}, {}, dims);
  if (has_data(*x) && draft.can_fold(dims)) {
    draft.fill(result, strided_read(x->data, first, dims, strides));
  }
  return result;
}

Value* slice(Draft& draft, Value* x, Count axis, Range range) {
  std::vector<Range> ranges = whole_ranges(*x);
  ranges[resolve_axis(axis, x->rank())] = range;
  return slice(draft, x, ranges);
}

Value* leading_part(Draft& draft, Value* cache, const Dims& dims) {
  if (cache->dims == dims) return cache;
  if (cache->kind == Value::Kind::input) {
    const Node* node = draft.enter(cache->node);
    Value* smaller = draft.input(cache->name, dims, cache->type);
    draft.enter(node);
    return smaller;
  }
  std::vector<Range> ranges;
  for (const Count extent : dims) ranges.push_back({0, extent, 1});
  return slice(draft, cache, ranges);
}

Values split(Draft& draft, Value* x, Count axis, Count parts) {
  const Count extent = x->dims[resolve_axis(axis, x->rank())];
  if (extent % parts != 0) {
    throw InputError(fmt::format("an axis of extent {} has no {} equal parts", extent, parts));
  }
  Values pieces;
  for (Count index = 0; index < parts; ++index) {
    pieces.push_back(slice(draft, x, axis, {index * (extent / parts), extent / parts, 1}));
  }
  return pieces;
}

Value* concat(Draft& draft, Values parts, Count axis) {
  Value* first = parts.at(0);
  std::erase_if(parts, [](const Value* piece) { return piece->size() == 0; });
  if (parts.size() <= 1) return parts.empty() ? first : parts[0];
  axis = resolve_axis(axis, parts[0]->rank());
  Dims dims = parts[0]->dims;
  dims[axis] = 0;
  for (const Value* piece : parts) {
    Dims others = piece->dims;
    if (others.size() == dims.size()) others[axis] = dims[axis];
    if (others != dims) {
      throw InputError(fmt::format("shapes {} and {} cannot be joined along axis {}",
                                   describe(parts[0]->dims), describe(piece->dims), axis));
    }
    dims[axis] = checked_add(dims[axis], piece->dims[axis]);
  }
  Value* result = draft.apply("concat", parts, {{"axis", axis}}, dims);
  if (result->is_constant() && draft.can_fold(dims)) {
    draft.fill(result, concatenated(parts, dims, axis));
  }
  return result;
}

Value* gather(Draft& draft, Value* x, Value* indices, Count axis) {
  axis = resolve_axis(axis, x->rank());
  const Dims dims =
      joined(joined(part(x->dims, 0, axis), indices->dims), part(x->dims, axis + 1, x->rank()));
  std::vector<Count> known;
  if (indices->is_known()) {
    known = checked_indices(*indices, x->dims[axis]);
    if (const std::optional<Range> range = as_rising_range(known)) {
      return reshape(draft, slice(draft, x, axis, *range), dims);
    }
    indices = draft.constant(indices->dims, {known.begin(), known.end()}, kInt64);
  }
  // A scalar index has one axis in the graph, which the result must lose again.
  if (indices->rank() == 0) {
    return reshape(draft, gather(draft, x, reshape(draft, indices, {1}), axis), dims);
  }
  Value* result = draft.apply("gather", {x, indices}, {{"axis", axis}}, dims);
  if (has_data(*x) && !known.empty() && draft.can_fold(dims)) {
    draft.fill(result, gathered(*x, known, axis));
  }
  return result;
}

Value* expand(Draft& draft, Value* x, const Dims& dims) {
  const Dims full = broadcast(x->dims, dims);
  if (element_count(full) == x->size()) return reshape(draft, x, full);
  Value* result = draft.apply("expand", {x}, {{"shape", full}}, full);
  if (x->is_constant()) result->repeated = x;
  if (has_data(*x) && draft.can_fold(full)) draft.fill(result, broadcast_data(*x, full));
  return result;
}

Value* retype(Draft& draft, Value* x, ElementType type) {
  if (x->type == type) return x;
  Value*& result = draft.derived(
      x, fmt::format("type {} {} {}", static_cast<int>(type.kind), type.bits, type.is_unsigned));
  if (result == nullptr) {
    result = draft.apply("identity", {x}, {}, x->dims);
    result->type = type;
    if (draft.can_fold(x->dims)) draft.fill(result, x->data);
  }
  return result;
}

}  // namespace cimsim::onnx_import
