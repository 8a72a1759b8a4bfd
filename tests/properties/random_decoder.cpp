#include "tests/properties/random_decoder.h"

#include "tests/properties/random_builder.h"

namespace cimsim {
namespace {

class DecoderGrower : public RandomBuilder {
 public:
  explicit DecoderGrower(Dice& dice) : RandomBuilder(dice) {}

  Graph grow() && {
    const auto tokens = dice().pick<Count>({1, 4, 7, 12, 16, 21});
    TensorId x = input({batch(), tokens, extent()});
    if (!dice().one_in(4)) x = masked_attention(x);
    if (dice().one_in(3)) x = experts(x);
    if (dice().one_in(3) || builder().tensor(x).producer == kNone) x = scaled_in_groups(x);
    builder().mark_output(x);
    return std::move(builder()).finish(Unused::drop);
  }

 private:
  TensorId heads_from(TensorId x, Count heads, Count size) {
    if (dice().one_in(2)) return input({batch(), heads, shape(x)[1], size});
    const TensorId all = add("linear", {x}, {{"out_features", heads * size}});
    return split_heads(all, heads, size, {0, 2, 1, 3});
  }

  TensorId after_past(TensorId x, Count tokens) {
    if (tokens == 0) return x;
    Shape past = shape(x);
    past[2] = tokens;
    return add("concat", {builder().add_state({name("past"), past}), x}, {{"axis", Count{2}}});
  }

  TensorId masked_attention(TensorId x) {
    const Count kv_heads = dice().between(1, 2);
    const Count size = 2 * dice().between(1, 3);
    const Count past = dice().one_in(2) ? 0 : dice().between(1, 20);
    TensorId queries = heads_from(x, kv_heads * small(2, 3), size);
    if (dice().one_in(4))
      queries = add("rotary", {queries, builder().add_constant({name("k"), {shape(x)[1], size}})});
    const TensorId keys = after_past(heads_from(x, kv_heads, size), past);
    const TensorId values = after_past(heads_from(x, kv_heads, dice().between(1, 5)), past);
    Attributes attributes;
    if (!dice().one_in(4)) attributes["causal"] = Count{1};
    if (!attributes.empty() && dice().one_in(2)) attributes["window"] = dice().between(1, 9);
    if (dice().one_in(6)) attributes["softcap"] = 2.0;
    const TensorId mixed = add("attention", {queries, keys, values}, attributes);
    return merge_heads(mixed);
  }

  TensorId experts(TensorId x) {
    const Count count = dice().between(2, 5);
    return add("experts", {x},
               {{"experts", count},
                {"active", dice().between(1, 2)},
                {"hidden", extent()},
                {"bias", flag()}});
  }

  TensorId scaled_in_groups(TensorId x) {
    return add("linear", {x},
               {{"out_features", extent()}, {"group", dice().between(1, 6)}, {"bias", flag()}});
  }
};

}  // namespace

Graph random_decoder(Dice& dice) { return DecoderGrower(dice).grow(); }

}  // namespace cimsim
