#include "tests/properties/random_graph.h"

#include <numeric>

#include "tests/properties/random_builder.h"
#include "tests/properties/random_decoder.h"

namespace cimsim {
namespace {

constexpr Count kLargestTensor = 3000;

std::vector<Count> list_of(const Shape& shape) { return {shape.begin(), shape.end()}; }

/// Grows a graph by steps. A step that does not suit its input throws InputError, and is left out.
class Grower : public RandomBuilder {
 public:
  explicit Grower(Dice& dice) : RandomBuilder(dice) {}

  Graph grow(Mix mix) && {
    const bool rewrites = mix == Mix::rewrites;
    results_.push_back(rewrites ? first_image() : first_tensor());
    const auto wanted = static_cast<std::size_t>(dice().between(2, dice().one_in(8) ? 14 : 8));
    while (results_.size() < wanted) {
      const TensorId x = dice().one_in(4) ? dice().pick(results_) : results_.back();
      try {
        Step step = mix == Mix::mostly_views && !dice().one_in(4) ? view_step() : any_step();
        if (rewrites) step = rewritten_step();
        const TensorId result = (this->*step)(x);
        if (elements(shape(result)) <= kLargestTensor) results_.push_back(result);
      } catch (const InputError&) {
        continue;
      }
    }
    mark_outputs();
    return std::move(builder()).finish(Unused::drop);
  }

 private:
  using Step = TensorId (Grower::*)(TensorId);

  Step view_step() {
    return dice().pick<Step>({&Grower::reshape, &Grower::reshape, &Grower::transpose,
                              &Grower::slice, &Grower::concat, &Grower::cache});
  }

  Step any_step() {
    if (dice().one_in(5)) return view_step();
    return dice().pick<Step>({&Grower::conv, &Grower::conv, &Grower::conv, &Grower::conv,
                              &Grower::residual, &Grower::residual, &Grower::linear,
                              &Grower::matmul, &Grower::attention, &Grower::unary, &Grower::binary,
                              &Grower::binary, &Grower::pool, &Grower::window, &Grower::norm,
                              &Grower::reduce, &Grower::copy, &Grower::repeat});
  }

  /// None of these tells a rounding error from zero, as a comparison would.
  Step rewritten_step() {
    return dice().pick<Step>({&Grower::transformed_conv, &Grower::transformed_conv,
                              &Grower::sparse_layer, &Grower::sparse_layer, &Grower::residual,
                              &Grower::repeat, &Grower::concat, &Grower::separable,
                              &Grower::slice});
  }

  Counts for_spatial_axes(TensorId x, Count low, Count high) {
    Counts values;
    for (int axis = 2; axis < shape(x).rank(); ++axis) values.push_back(dice().between(low, high));
    return values;
  }

  TensorId first_tensor() {
    if (dice().one_in(20)) {
      const TensorId tokens = input({batch(), extent()});
      return add("embedding", {tokens}, {{"rows", Count{20}}, {"features", extent()}});
    }
    Shape extents{batch()};
    const int rank = dice().pick({2, 3, 3, 4, 4, 4, 4, 4, 5});
    while (extents.rank() < rank) extents.push_back(rank == 5 ? dice().between(1, 5) : extent());
    return input(extents);
  }

  TensorId first_image() {
    Shape extents{batch(), dice().pick<Count>({1, 3, 4, 8, 16, 24}), extent()};
    if (!dice().one_in(8)) extents.push_back(extent());
    return input(extents);
  }

  /// Sometimes with the operators that fold into a contraction, or are inlined after it.
  TensorId with_tail(TensorId x, Count column_axis) {
    if (dice().one_in(5)) x = add("bias_add", {x}, {{"axis", column_axis}});
    if (dice().one_in(3)) x = add("batchnorm", {x}, {{"axis", column_axis}});
    return dice().one_in(3) ? unary(x) : x;
  }

  TensorId conv(TensorId x) {
    if (shape(x).rank() < 3) return linear(x);
    const Count groups = dice().one_in(3) ? dice().divisor_of(shape(x)[1]) : 1;
    Counts pad = for_spatial_axes(x, 0, dice().between(0, 2));
    for (const Count after : for_spatial_axes(x, 0, 1)) pad.push_back(after);
    const char* type = dice().one_in(8) ? "conv_transpose" : "conv";
    return with_tail(add(type, {x},
                         {{"out_channels", groups * (groups == 1 ? extent() : small(2, 5))},
                          {"kernel", for_spatial_axes(x, 1, dice().between(1, 4))},
                          {"stride", for_spatial_axes(x, 1, small(2, 3))},
                          {"dilation", for_spatial_axes(x, 1, small(4, 3))},
                          {"pad", pad},
                          {"groups", groups},
                          {"bias", flag()}}),
                     1);
  }

  TensorId transformed_conv(TensorId x) {
    const std::string method = word({"winograd", "winograd4", "fft"});
    Counts pad = for_spatial_axes(x, 0, dice().between(1, 3));
    for (const Count after : for_spatial_axes(x, 0, 2)) pad.push_back(after);
    return with_tail(add("conv", {x},
                         {{"out_channels", extent()},
                          {"kernel", method == "fft" ? for_spatial_axes(x, 1, 4) : Counts{3}},
                          {"pad", pad},
                          {"bias", flag()},
                          {"method", method}}),
                     1);
  }

  TensorId sparse_layer(TensorId x) {
    const std::string pattern = word({"2:4", "2:4", "2:4", "1:4", "1:2", "4:8", "3:4"});
    const Count width = 4 * dice().between(1, 6);
    if (shape(x)[1] % 8 != 0 && !dice().one_in(4)) x = same_conv(x, 8 * dice().between(1, 3), 1);
    if (dice().one_in(5))
      return add("linear", {x}, {{"out_features", width}, {"sparsity", pattern}});
    if (dice().one_in(5)) {
      const Shape matrix{shape(x)[shape(x).rank() - 1], width};
      return add("matmul", {x, builder().add_constant({name("w"), matrix})},
                 {{"sparsity", pattern}});
    }
    return with_tail(add(dice().one_in(8) ? "conv_transpose" : "conv", {x},
                         {{"out_channels", width},
                          {"kernel", dice().between(1, 3)},
                          {"stride", small(4, 2)},
                          {"pad", "same"},
                          {"groups", small(3, 2)},
                          {"sparsity", pattern}}),
                     1);
  }

  TensorId separable(TensorId x) {
    const Count channels = 8 * dice().between(2, 9);
    const TensorId filtered = add(
        "conv", {same_conv(x, channels, 1)},
        {{"out_channels", channels}, {"groups", channels}, {"kernel", Count{3}}, {"pad", "same"}});
    return same_conv(with_tail(filtered, 1), extent(), 1);
  }

  TensorId same_conv(TensorId x, Count channels, Count stride) {
    return with_tail(add("conv", {x},
                         {{"out_channels", channels},
                          {"kernel", dice().pick<Count>({1, 3, 3})},
                          {"stride", stride},
                          {"pad", "same"}}),
                     1);
  }

  TensorId residual(TensorId x) {
    const Count stride = small(4, 2);
    const Count channels = stride == 1 ? shape(x)[shape(x).rank() > 1 ? 1 : 0] : extent();
    const TensorId branch = same_conv(same_conv(x, extent(), stride), channels, 1);
    return add("add", {branch, stride == 1 ? x : same_conv(x, channels, stride)});
  }

  /// Two or three layers with the same weights.
  TensorId repeat(TensorId x) {
    const Shape extents = shape(x);
    const bool by_conv = extents.rank() > 2 && !dice().one_in(3);
    const Count width = extents[by_conv ? 1 : extents.rank() - 1];
    Shape matrix{width, width};
    while (by_conv && matrix.rank() < extents.rank()) matrix.push_back(dice().pick<Count>({1, 3}));
    const TensorId weights = builder().add_constant({name("w"), matrix});
    for (Count layers = dice().between(2, 3); layers > 0; --layers) {
      x = by_conv ? add("conv", {x, weights}, {{"pad", "same"}}) : add("matmul", {x, weights});
      if (dice().one_in(2)) x = unary(x);
    }
    return x;
  }

  TensorId linear(TensorId x) {
    if (shape(x).rank() > 3 && dice().one_in(2)) x = add("flatten", {x});
    const Count factor = small(4, 4);
    return with_tail(add("linear", {x}, {{"out_features", extent() * factor}, {"bias", flag()}}),
                     -1);
  }

  TensorId matmul(TensorId x) {
    if (dice().one_in(4)) return add("matmul", {x, x}, {{"transpose_b", Count{1}}});
    const Shape a = shape(x);
    const bool on_the_left = a.rank() > 1 && dice().one_in(4);
    Shape b;
    if (dice().one_in(2)) {
      for (int axis = 0; axis < a.rank() - 2; ++axis) b.push_back(dice().one_in(3) ? 1 : a[axis]);
    }
    b.push_back(on_the_left ? extent() : a[a.rank() - 1]);
    b.push_back(on_the_left ? a[a.rank() - 2] : extent());
    const TensorId other = dice().one_in(2) ? input(b) : builder().add_constant({name("w"), b});
    return on_the_left ? add("matmul", {other, x}) : add("matmul", {x, other});
  }

  TensorId attention(TensorId x) {
    if (shape(x).rank() == 4) {
      x = add("transpose", {add("reshape", {x}, {{"shape", Counts{0, 0, -1}}})},
              {{"perm", Counts{0, 2, 1}}});
    }
    if (shape(x).rank() != 3 || shape(x)[1] > 24) throw InputError("no tokens");
    const Count heads = dice().between(1, 3);
    const Count size = dice().between(1, 5);
    const auto project = [&](const Counts& order) {
      const TensorId all = add("linear", {x}, {{"out_features", heads * size}, {"bias", flag()}});
      return split_heads(all, heads, size, order);
    };
    const TensorId scores = add("matmul", {project({0, 2, 1, 3}), project({0, 2, 3, 1})});
    const TensorId mixed = add("matmul", {add("softmax", {scores}), project({0, 2, 1, 3})});
    return merge_heads(mixed);
  }

  TensorId unary(TensorId x) {
    return add(word({"relu", "relu", "gelu", "silu", "tanh", "leaky_relu", "prelu", "batchnorm"}),
               {x});
  }

  /// An earlier result of this shape, or else a new input.
  TensorId partner(const Shape& extents) {
    std::vector<TensorId> fitting;
    for (const TensorId id : results_) {
      if (shape(id) == extents) fitting.push_back(id);
    }
    if (!fitting.empty() && !dice().one_in(4)) return dice().pick(fitting);
    return dice().one_in(4) ? builder().add_constant({name("k"), extents}) : input(extents);
  }

  TensorId binary(TensorId x) {
    const std::string type = word({"add", "add", "mul", "sub", "max"});
    if (dice().one_in(6)) return add(type, {x, add("sigmoid", {add("global_avgpool", {x})})});
    Shape other = shape(x);
    if (dice().one_in(3)) other[dice().axis(other.rank())] = 1;
    if (dice().one_in(8)) other = {other[other.rank() - 1]};
    const TensorId y = partner(other);
    return dice().one_in(2) ? add(type, {x, y}) : add(type, {y, x});
  }

  TensorId pool(TensorId x) {
    const Count kernel = dice().between(2, 3);
    const std::string type = word({"maxpool", "avgpool"});
    return add(type, {x},
               {{"kernel", kernel},
                {"stride", for_spatial_axes(x, 1, 3)},
                {"pad", dice().between(0, kernel / 2)},
                {"ceil_mode", flag()}});
  }

  TensorId window(TensorId x) {
    if (dice().one_in(4)) return add("lrn", {x}, {{"size", Count{3}}});
    if (dice().one_in(2)) {
      return add("pad", {x},
                 {{"pad", for_spatial_axes(x, -1, 2)},
                  {"mode", word({"constant", "reflect", "edge", "wrap"})}});
    }
    return add("resize", {x},
               {{"size", for_spatial_axes(x, 1, 14)}, {"mode", word({"nearest", "linear"})}});
  }

  TensorId norm(TensorId x) {
    const int rank = shape(x).rank();
    if (rank > 2 && dice().one_in(5)) {
      return add("groupnorm", {x}, {{"groups", dice().divisor_of(shape(x)[1])}});
    }
    const std::string type = word({"softmax", "layernorm", "rmsnorm"});
    return add(type, {x}, {{"axis", Count{dice().one_in(3) ? dice().axis(rank) : -1}}});
  }

  TensorId reduce(TensorId x) {
    if (dice().one_in(2)) return add(word({"global_avgpool", "global_maxpool"}), {x});
    Counts axes{dice().axis(shape(x).rank())};
    if (dice().one_in(3)) axes.push_back(dice().axis(shape(x).rank()));
    const std::string type = word({"reduce_sum", "reduce_mean", "reduce_max"});
    return add(type, {x}, {{"axes", axes}, {"keep_dims", flag()}});
  }

  /// Layout operators that are never views.
  TensorId copy(TensorId x) {
    const Count axis = dice().axis(shape(x).rank());
    if (dice().one_in(4)) return add("relayout", {x}, {{"perm", permutation(x)}});
    if (dice().one_in(3)) return add("gather", {x, input({small(2, 4)})}, {{"axis", axis}});
    return add(word({"depth_to_space", "space_to_depth"}), {x}, {{"block", Count{2}}});
  }

  TensorId reshape(TensorId x) {
    Counts extents = list_of(shape(x));
    for (Count changes = small(3, 3); changes > 0; --changes) {
      const auto axis = extents.begin() + dice().axis(static_cast<int>(extents.size()));
      if (axis != extents.begin() && (extents.size() > 4 || dice().one_in(2))) {
        axis[-1] *= *axis;
        extents.erase(axis);
      } else if (extents.size() < 6) {
        const Count outer = dice().divisor_of(*axis);
        *axis /= outer;
        extents.insert(axis, outer);
      }
    }
    return add("reshape", {x}, {{"shape", extents}});
  }

  Counts permutation(TensorId x) {
    Counts order(static_cast<std::size_t>(shape(x).rank()));
    std::iota(order.begin(), order.end(), 0);
    for (auto next = order.begin(); next != order.end(); ++next) {
      std::iter_swap(next, order.begin() + dice().between(0, next - order.begin()));
    }
    return order;
  }

  TensorId transpose(TensorId x) { return add("transpose", {x}, {{"perm", permutation(x)}}); }

  TensorId slice(TensorId x) {
    const int axis = dice().axis(shape(x).rank());
    const Count length = shape(x)[axis];
    Attributes attributes{{"axis", Count{axis}},
                          {"start", dice().between(0, length / 2)},
                          {"step", dice().one_in(10) ? -1 : small(3, 3)}};
    if (dice().one_in(2)) attributes["size"] = dice().between(1, length);
    return add("slice", {x}, attributes);
  }

  TensorId concat(TensorId x) {
    const int rank = shape(x).rank();
    const Count axis = rank > 2 && dice().one_in(2) ? 1 : dice().axis(rank);
    std::vector<TensorId> parts{dice().one_in(2) ? x : unary(x)};
    for (Count more = small(3, 2); more > 0; --more) {
      const bool by_conv = axis == 1 && rank > 2 && dice().one_in(2);
      parts.push_back(by_conv ? same_conv(x, extent(), 1) : partner(shape(x)));
    }
    return add("concat", parts, {{"axis", axis}});
  }

  /// Appends to state, as a decoder does to its keys.
  TensorId cache(TensorId x) {
    Shape past = shape(x);
    const int axis = dice().axis(past.rank());
    past[axis] = extent();
    const TensorId grown =
        add("concat", {builder().add_state({name("past"), past}), x}, {{"axis", Count{axis}}});
    states_.push_back(grown);
    return unary(grown);
  }

  void mark_outputs() {
    for (const TensorId id : states_) {
      if (elements(shape(id)) <= kLargestTensor) builder().mark_state(id);
    }
    builder().mark_output(results_.back());
    for (const TensorId id : results_) {
      const Tensor& tensor = builder().tensor(id);
      if (tensor.producer != kNone && (tensor.consumers.empty() || dice().one_in(8))) {
        builder().mark_output(id);
      }
    }
  }

  std::vector<TensorId> results_;
  std::vector<TensorId> states_;
};

}  // namespace

Graph random_graph(Dice& dice, Mix mix) {
  return mix == Mix::language_model ? random_decoder(dice) : Grower(dice).grow(mix);
}

}  // namespace cimsim
