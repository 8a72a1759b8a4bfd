// Fused attention, as the products, mask and softmax that it stands for.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

/// Hides a position from a softmax. It is finite, so that a row that is all hidden stays a number.
constexpr double kHidden = -1e9;

/// Queries, keys and values are batch × heads × tokens × features.
struct Attention {
  Value* queries = nullptr;
  Value* keys = nullptr;
  Value* values = nullptr;
  Values masks;    ///< added to the scores
  Count past = 0;  ///< tokens that came from a cache
  Count window = 0;
};

Value* split_heads(Draft& draft, Value* x, Count heads) {
  if (x->rank() == 4) return x;
  if (x->rank() != 3 || heads < 1 || x->dims[2] % heads != 0) {
    throw InputError(fmt::format("{} cannot be split into {} heads", describe(x->dims), heads));
  }
  return transpose(draft, reshape(draft, x, {x->dims[0], x->dims[1], heads, x->dims[2] / heads}),
                   {0, 2, 1, 3});
}

Value* merge_heads(Draft& draft, Value* x) {
  return reshape(draft, transpose(draft, x, {0, 2, 1, 3}),
                 {x->dims[0], x->dims[2], x->dims[1] * x->dims[3]});
}

Value* repeat_heads(Draft& draft, Value* x, Count heads) {
  const Dims& dims = x->dims;
  if (heads == dims[1]) return x;
  if (heads % dims[1] != 0) {
    throw InputError(fmt::format("{} query heads cannot share {} key heads", heads, dims[1]));
  }
  Value* spread = reshape(draft, x, {dims[0], dims[1], 1, dims[2], dims[3]});
  return reshape(draft, expand(draft, spread, {heads / dims[1], 1, 1}),
                 {dims[0], heads, dims[2], dims[3]});
}

/// From a mask that is true where a position may be seen.
Value* additive(Draft& draft, Value* visible) {
  return pointwise(draft, "where", {visible, draft.number(0), draft.number(kHidden)});
}

/// ONNX Runtime's masks: the length of each sequence, or a flag for each key or pair of tokens.
void add_padding_mask(Draft& draft, Attention& attention, Value* mask) {
  if (mask == nullptr) return;
  const Count batch = attention.queries->dims[0];
  const Count keys = attention.keys->dims[2];
  if (mask->rank() == 1) {
    Value* lengths = reshape(draft, slice(draft, mask, 0, {0, batch, 1}), {batch, 1});
    mask = pointwise(draft, "less", {counting(draft, keys), lengths});
  }
  mask = reshape(draft, mask, {batch, 1, mask->size() / batch / keys, keys});
  attention.masks.push_back(additive(draft, mask));
}

void append_to_cache(Draft& draft, Attention& attention, Value* past_keys, Value* past_values) {
  if (past_keys == nullptr || past_values == nullptr) return;
  const Count fresh = attention.keys->dims[2];
  attention.keys = concat(draft, {past_keys, attention.keys}, 2);
  attention.values = concat(draft, {past_values, attention.values}, 2);
  attention.past = attention.keys->dims[2] - fresh;
}

Value* attend(const Call& call, Attention attention, bool is_causal) {
  Draft& draft = call.draft();
  const Dims dims = attention.queries->dims;
  const Count keys = attention.keys->dims[2];
  double scale = call.real("scale", 0);
  if (scale == 0) scale = 1 / std::sqrt(static_cast<double>(dims[3]));
  Value* product = matmul(draft, attention.queries,
                          swap_last_axes(draft, repeat_heads(draft, attention.keys, dims[1])));
  const double cap = call.real("softcap", 0);
  Value* scores = multiply(draft, product, draft.number(cap > 0 ? scale / cap : scale));
  if (cap > 0) scores = multiply(draft, pointwise(draft, "tanh", {scores}), draft.number(cap));

  Value* mask = nullptr;
  for (Value* next : attention.masks) mask = scale_and_shift(draft, next, nullptr, mask);
  scores = scale_and_shift(draft, scores, nullptr, mask);
  if (is_causal && attention.past + 1 < keys) {
    scores = draft.apply("causal_mask", {scores},
                         {{"past", attention.past}, {"window", attention.window}}, scores->dims);
  }
  Value* weights = draft.apply("softmax", {scores}, {{"axis", Axes{3}}}, scores->dims);

  return matmul(draft, weights, repeat_heads(draft, attention.values, dims[1]));
}

Attention from_heads(const Call& call, const Values& qkv, Count heads, Count key_heads) {
  Draft& draft = call.draft();
  for (const Value* operand : qkv) {
    if (operand->size() == 0) throw InputError("its queries, keys or values are empty");
  }
  return {split_heads(draft, qkv[0], heads), split_heads(draft, qkv[1], key_heads),
          split_heads(draft, qkv[2], key_heads)};
}

void set_present(const Call& call, const Attention& attention) {
  call.set_output(1, attention.keys);
  call.set_output(2, attention.values);
}

/// Keys beyond the end of a short mask are hidden. A mask of one key is broadcast.
Value* over_all_keys(Draft& draft, Value* mask, Count keys) {
  if (mask->rank() == 0 || mask->dims.back() == 1 || mask->dims.back() >= keys) return mask;
  Dims rest = mask->dims;
  rest.back() = keys - rest.back();
  if (mask->is_constant()) return concat(draft, {mask, draft.filled(rest, kHidden)}, -1);
  return draft.apply("pad", {mask},
                     {{"axes", Axes{mask->rank() - 1}},
                      {"pad", Dims{0, rest.back()}},
                      {"mode", "constant"},
                      {"value", kHidden}});
}

Value* standard_attention(const Call& call) {
  Draft& draft = call.draft();
  Attention attention = from_heads(call, {call.input(0), call.input(1), call.input(2)},
                                   call.integer("q_num_heads", 0), call.integer("kv_num_heads", 0));
  append_to_cache(draft, attention, call.optional_input(4), call.optional_input(5));
  set_present(call, attention);
  if (Value* mask = call.optional_input(3)) {
    if (mask->type == kBoolean) mask = additive(draft, mask);
    attention.masks.push_back(over_all_keys(draft, mask, attention.keys->dims[2]));
  }
  add_padding_mask(draft, attention, call.optional_input(6));
  Value* result = attend(call, attention, call.flag("is_causal"));
  return call.input(0)->rank() == 3 ? merge_heads(draft, result) : result;
}

Values cut_features(Draft& draft, Value* x, const Dims& sizes) {
  Values pieces;
  Count start = 0;
  for (const Count size : sizes) {
    element_count({size});
    pieces.push_back(slice(draft, x, -1, {start, size, 1}));
    start += size;
  }
  return pieces;
}

/// For a cache that has the keys and the values in one tensor. Returns it with the new tokens.
Value* append_to_stack(Draft& draft, Attention& attention, Value* past) {
  const auto raised = [&](Value* x) { return reshape(draft, x, raised_to_rank(x->dims, 5)); };
  Value* fresh = concat(draft, {raised(attention.keys), raised(attention.values)}, 0);
  if (past == nullptr || past->size() == 0) return fresh;
  Value* present = concat(draft, {past, fresh}, 3);
  attention.past = past->dims[3];
  attention.keys = gather(draft, present, draft.filled({}, 0), 0);
  attention.values = gather(draft, present, draft.filled({}, 1), 0);
  return present;
}

/// Attention and QAttention, which project their input themselves.
Value* projecting_attention(const Call& call) {
  Draft& draft = call.draft();
  if (call.flag("do_rotary")) throw InputError("do_rotary is not supported; use the unfused model");
  const bool is_quantised = call.node().type == "QAttention";
  Value* packed = matmul(draft, call.input(0, 3, 3), call.input(1, 2, 2), call.optional_input(2));
  packed = retype(draft, packed, {});
  const Dims sizes = call.integers("qkv_hidden_sizes");
  const Count heads = call.positive("num_heads");
  Attention attention = from_heads(
      call, sizes.size() == 3 ? cut_features(draft, packed, sizes) : split(draft, packed, 2, 3),
      heads, heads);
  Value* past = call.optional_input(is_quantised ? 8 : 4);
  if (past != nullptr || call.output_count() > 1)
    call.set_output(1, append_to_stack(draft, attention, past));
  add_padding_mask(draft, attention, call.optional_input(is_quantised ? 5 : 3));
  if (!is_quantised && call.has_input(5)) attention.masks.push_back(call.input(5));
  return merge_heads(draft, attend(call, attention, call.flag("unidirectional")));
}

/// From batch × tokens × heads × operands × features.
Values unpack_operands(Draft& draft, Value* packed) {
  Values operands = split(draft, packed, 3, packed->dims[3]);
  const Dims& dims = packed->dims;
  for (Value*& each : operands)
    each =
        transpose(draft, reshape(draft, each, {dims[0], dims[1], dims[2], dims[4]}), {0, 2, 1, 3});
  return operands;
}

Values multi_head_operands(const Call& call) {
  if (call.has_input(2)) return {call.input(0, 3, 3), call.input(1, 3, 4), call.input(2, 3, 4)};
  const bool has_keys = call.has_input(1);
  Value* packed = call.input(has_keys ? 1 : 0, 5, 5);
  if (packed->dims[3] != (has_keys ? 2 : 3))
    throw InputError(describe(packed->dims) + " does not hold packed keys and values");
  Values qkv = unpack_operands(call.draft(), packed);
  if (has_keys) qkv.insert(qkv.begin(), call.input(0, 3, 3));
  return qkv;
}

Value* multi_head_attention(const Call& call) {
  Draft& draft = call.draft();
  Values qkv = multi_head_operands(call);
  if (call.has_input(3) && call.has_input(2)) {
    const Count width = qkv[0]->dims[2];
    const Values biases =
        cut_features(draft, call.input(3), {width, width, call.input(3)->size() - 2 * width});
    for (std::size_t index = 0; index < qkv.size(); ++index) {
      if (qkv[index]->rank() == 3) qkv[index] = add(draft, qkv[index], biases[index]);
    }
  }
  const Count heads = call.positive("num_heads");
  Attention attention = from_heads(call, qkv, heads, heads);
  append_to_cache(draft, attention, call.optional_input(6), call.optional_input(7));
  set_present(call, attention);
  add_padding_mask(draft, attention, call.optional_input(4));
  if (call.has_input(5)) attention.masks.push_back(call.input(5));
  return merge_heads(draft, attend(call, attention, call.flag("unidirectional")));
}

/// Turns pairs of the first features of x, which is batch × heads × tokens × features. The cosines
/// and sines are tokens × pairs, with or without a batch in front.
Value* rotate(Draft& draft, Value* x, Value* cosines, Value* sines, bool interleaved) {
  if (cosines->rank() < 2 || cosines->size() == 0) throw InputError("its cosines are no table");
  const Count pairs = cosines->dims.back();
  const Dims table{cosines->size() / x->dims[2] / pairs, 1, x->dims[2], pairs};
  cosines = reshape(draft, cosines, table);
  sines = reshape(draft, sines, table);
  Value* first = slice(draft, x, 3, {0, pairs, interleaved ? 2 : 1});
  Value* second = slice(draft, x, 3, interleaved ? Range{1, pairs, 2} : Range{pairs, pairs, 1});
  const Values products{multiply(draft, first, cosines), multiply(draft, second, sines),
                        multiply(draft, first, sines), multiply(draft, second, cosines)};
  Values halves{pointwise(draft, "sub", {products[0], products[1]}),
                add(draft, products[2], products[3])};
  if (interleaved) {
    for (Value*& half : halves) half = reshape(draft, half, joined(half->dims, {1}));
    halves = {reshape(draft, concat(draft, halves, 4), joined(part(x->dims, 0, 3), {2 * pairs}))};
  }
  halves.push_back(slice(draft, x, 3, {2 * pairs, x->dims[3] - 2 * pairs, 1}));
  return concat(draft, halves, 3);
}

Value* rotary_embedding(const Call& call) {
  Draft& draft = call.draft();
  const bool is_standard = call.node().domain.empty();
  Value* x = call.input(0, 3, 4);
  Value* cosines = call.input(is_standard ? 1 : 2, 2, 3);
  Value* sines = call.input(is_standard ? 2 : 3, 2, 3);
  Count heads = call.integer("num_heads", 0);
  if (heads == 0) heads = x->dims.back() / (2 * cosines->dims.back());
  Value* by_head = split_heads(draft, x, heads);
  if (Value* positions = call.optional_input(is_standard ? 3 : 1)) {
    // A single position is that of the first token.
    if (positions->size() == 1 && by_head->dims[2] > 1) {
      positions = add(draft, positions, counting(draft, by_head->dims[2]));
    }
    cosines = gather(draft, cosines, positions, 0);
    sines = gather(draft, sines, positions, 0);
  }
  Value* rotated = rotate(draft, by_head, cosines, sines, call.flag("interleaved"));
  return x->rank() == 3 ? merge_heads(draft, rotated) : rotated;
}

/// The tokens that were in the cache before these. A cache of a fixed length holds only some.
Count tokens_before(const Call& call, Count fresh) {
  const Value* cache = call.optional_input(3);
  if (cache == nullptr || cache->rank() != 4) return 0;
  const Count room = cache->dims[2];
  const std::optional<double> total = call.has_input(6) ? call.input(6)->scalar() : std::nullopt;
  if (total) return std::clamp<Count>(call.known_integer(6) - fresh, 0, room);
  const auto present = call.output_count() > 1 ? call.scope().declared.find(call.node().outputs[1])
                                               : call.scope().declared.end();
  if (present == call.scope().declared.end() || present->second != cache->dims) return room;
  call.draft().note(
      "a cache of a fixed length is taken to be full, since its use is known only at run time");
  return std::max<Count>(room - fresh, 0);
}

/// The latest `tokens` of a cache, which may have narrow elements packed into bytes.
Value* cache_in_use(const Call& call, Count input, Count tokens, Value* fresh) {
  Value* cache = call.optional_input(input);
  if (cache == nullptr || cache->rank() != 4) return cache;
  const Count bits = call.integer("kv_cache_bit_width", 0);
  Dims dims = cache->dims;
  dims[2] = tokens;
  if (bits == 4) dims[3] = fresh->dims[3];
  Value* used = leading_part(call.draft(), cache, dims);
  if (bits > 0) used->bits = fresh->bits = bits;
  return used;
}

Value* group_query_attention(const Call& call) {
  Draft& draft = call.draft();
  const Count heads = call.positive("num_heads");
  const Count key_heads = call.positive("kv_num_heads");
  Value* x = call.input(0, 3, 3);
  const Count features = x->dims[2] / (heads + 2 * key_heads);
  const Values qkv =
      call.has_input(1)
          ? Values{x, call.input(1), call.input(2)}
          : cut_features(draft, x, {heads * features, key_heads * features, key_heads * features});
  Attention attention = from_heads(call, qkv, heads, key_heads);
  const Count past = tokens_before(call, x->dims[1]);
  if (call.flag("do_rotary")) {
    const Range positions{past, x->dims[1], 1};
    Value* cosines = slice(draft, call.input(7, 2, 2), 0, positions);
    Value* sines = slice(draft, call.input(8, 2, 2), 0, positions);
    for (Value** operand : {&attention.queries, &attention.keys}) {
      *operand = rotate(draft, *operand, cosines, sines, call.flag("rotary_interleaved"));
    }
  }
  // The window does not count the query's own key. An added mask covers all keys.
  const Count window = call.integer("local_window_size", -1);
  const bool is_windowed = window > 0 && window + 1 < past + x->dims[1];
  const Count kept = is_windowed && !call.has_input(10) ? std::min(past, window) : past;
  if (is_windowed) attention.window = window + 1;
  append_to_cache(draft, attention, cache_in_use(call, 3, kept, attention.keys),
                  cache_in_use(call, 4, kept, attention.values));
  set_present(call, attention);
  if (call.has_input(10)) attention.masks.push_back(call.input(10));
  return merge_heads(draft, attend(call, attention, true));
}

}  // namespace

Translators attention_translators() {
  return {
      {"Attention", {standard_attention}},
      {"RotaryEmbedding", {rotary_embedding}},
      {"com.microsoft.Attention", {projecting_attention}},
      {"com.microsoft.QAttention", {projecting_attention}},
      {"com.microsoft.MultiHeadAttention", {multi_head_attention}},
      {"com.microsoft.GroupQueryAttention", {group_query_attention}},
      {"com.microsoft.RotaryEmbedding", {rotary_embedding}},
  };
}

}  // namespace cimsim::onnx_import
