#include "tests/mapper/import/random_operator.h"

#include <algorithm>
#include <numeric>

#include "mapper/graph/builder.h"
#include "mapper/graph/operators/types.h"

namespace cimsim {
namespace {

using List = std::vector<Count>;

class Draw {
 public:
  Draw(const std::string& type, std::mt19937_64& random)
      : random_(&random), type_(find_operator_type(type)), builder_("random") {
    spec_.name = "op";
    spec_.type = type;
  }

  Graph graph() && {
    shape_ = list(rank(), 1, 7);
    if (is({"conv", "conv_transpose", "groupnorm", "depth_to_space"}) && chance()) shape_[1] = 12;
    if (is({"space_to_depth"})) shape_[2] = shape_[3] = 6;
    add_operand(shape_, is({"matmul"}) && chance());
    add_other_operands();
    for (const std::string_view name : type_->attributes) {
      if (const auto value = attribute(std::string(name))) spec_.attributes.emplace(name, *value);
    }
    builder_.mark_output(builder_.add(spec_));
    return std::move(builder_).finish(Unused::refuse);
  }

 private:
  Count number(Count low, Count high) {
    return low + static_cast<Count>((*random_)() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool chance() { return number(0, 1) == 1; }
  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[static_cast<std::size_t>(number(0, std::ssize(choices) - 1))];
  }
  List list(Count count, Count low, Count high) {
    List numbers(static_cast<std::size_t>(count));
    for (Count& each : numbers) each = number(low, high);
    return numbers;
  }
  bool is(const std::vector<std::string_view>& types) const {
    return std::ranges::count(types, type_->name) > 0;
  }
  List shuffled(List numbers) {
    for (std::size_t i = 1; i < numbers.size(); ++i) {
      std::swap(numbers[i], numbers[static_cast<std::size_t>(number(0, static_cast<Count>(i)))]);
    }
    return numbers;
  }
  List some_axes(Count count) {
    List axes(shape_.size());
    std::iota(axes.begin(), axes.end(), 0);
    axes = shuffled(axes);
    axes.resize(static_cast<std::size_t>(count));
    return axes;
  }

  Count rank() {
    if (is({"nms"})) return 3;
    if (is({"depth_to_space", "space_to_depth"})) return 4;
    if (is({"conv", "conv_transpose", "maxpool", "avgpool", "groupnorm"})) return number(3, 5);
    return number(1, 4);
  }

  void add_operand(const List& extents, bool is_constant) {
    TensorSpec tensor{.name = "x"};
    for (const Count extent : extents) tensor.shape.push_back(extent);
    if (is({"gather"}) && is_constant) {
      for (const Count index : list(elements(tensor.shape), -2, 2)) {
        tensor.values.push_back(static_cast<double>(index));
      }
    }
    spec_.inputs.push_back(is_constant ? builder_.add_constant(tensor)
                                       : builder_.add_input(tensor));
  }

  List broadcastable() {
    List other(shape_.begin() + number(0, std::ssize(shape_) - 1), shape_.end());
    for (Count& extent : other) extent = chance() ? extent : 1;
    return other;
  }

  void add_other_operands() {
    if (is({"matmul"})) {
      List other = broadcastable();
      const auto summed = other.end() - number(1, std::min<Count>(2, std::ssize(other)));
      other.back() = number(1, 6);
      *summed = *(shape_.end() - number(1, std::min<Count>(2, std::ssize(shape_))));
      add_operand(other, chance());
    } else if (is({"gather"})) {
      add_operand(list(number(1, 2), 1, 3), chance());
    } else if (is({"rotary"}) && shape_.size() > 1) {
      add_operand({shape_[shape_.size() - 2], 2 * number(1, 3)}, chance());
    } else if (is({"nms"})) {
      add_operand({shape_[0], shape_[2], 4}, chance());
    } else if (is({"concat"})) {
      axis_ = number(0, std::ssize(shape_) - 1);
      for (Count parts = number(0, 2); parts > 0; --parts) {
        List other = shape_;
        other[static_cast<std::size_t>(*axis_)] = number(1, 3);
        add_operand(other, chance());
      }
    } else if (is({"where", "prelu", "layernorm"}) ||
               (type_->attributes == std::vector<std::string_view>{"value"})) {
      for (Count more = number(0, 2); more > 0; --more) add_operand(broadcastable(), chance());
    }
  }

  List regrouped() {
    List factors{1};
    Count left = std::accumulate(shape_.begin(), shape_.end(), Count{1}, std::multiplies());
    for (Count prime = 2; left > 1;) {
      if (left % prime != 0) {
        ++prime;
        continue;
      }
      if (factors.size() < 5 && chance()) factors.push_back(1);
      factors.back() *= prime;
      left /= prime;
    }
    return shuffled(factors);
  }

  std::string word(const std::string& name) {
    using Words = std::vector<std::string>;
    if (name == "coordinates") {
      return one_of(Words{"half_pixel", "pytorch_half_pixel", "half_pixel_symmetric",
                          "tf_half_pixel_for_nn", "align_corners", "asymmetric"});
    }
    if (name == "rounding")
      return one_of(Words{"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"});
    if (name == "method") return one_of(Words{"direct", "winograd", "fft", "auto"});
    if (name == "sparsity") return one_of(Words{"none", "2:4"});
    if (name == "to") return one_of(Words{"real", "integer", "boolean"});
    if (name == "approximate") return one_of(Words{"none", "tanh"});
    if (is({"pad"})) return one_of(Words{"constant", "reflect", "edge", "wrap"});
    return is({"resize"}) ? one_of(Words{"nearest", "linear", "cubic"})
                          : one_of(Words{"dcr", "crd"});
  }

  Attribute axes(const std::string& name) {
    const Count all = std::ssize(shape_);
    if (name == "perm") return some_axes(all);
    if (name == "axes" || is({"slice", "softmax", "log_softmax", "layernorm", "rmsnorm"})) {
      return some_axes(chosen_axes_);
    }
    return axis_.value_or(number(-all, all - 1));
  }

  Attribute integers(const std::string& name) {
    const Count all = std::ssize(shape_);
    if (name == "axis" || name == "axes" || name == "perm") return axes(name);
    if (name == "shape") return is({"reshape"}) ? regrouped() : list(all + number(0, 1), 1, 2);
    if (name == "kernel" || name == "stride" || name == "dilation") return list(all - 2, 1, 3);
    if (name == "output_pad") return list(all - 2, 0, 2);
    if (name == "out_channels") return one_of(List{1, 5, 6, 12});
    if (name == "groups") return one_of(List{1, 1, 2, 3, shape_[1]});
    if (name == "start") return list(chosen_axes_, 0, 4);
    if (name == "step") return list(chosen_axes_, -2, 3);
    if (name == "copies") return list(all, 1, 2);
    if (name == "size" && !is({"lrn"})) return list(chosen_axes_, 1, is({"slice"}) ? 3 : 11);
    return number(1, 5);
  }

  std::optional<Attribute> attribute(const std::string& name) {
    if (spec_.attributes.empty()) chosen_axes_ = number(1, std::min<Count>(2, std::ssize(shape_)));
    if (number(0, 3) == 0) return std::nullopt;
    if (name == "max_overlap" || name == "min_score") return static_cast<double>(number(0, 5)) / 10;
    switch (attribute_kind(name)) {
      case AttributeKind::real:
        return static_cast<double>(number(3, 30)) / 10;
      case AttributeKind::flag:
        return number(0, 1);
      case AttributeKind::word:
        return word(name);
      case AttributeKind::padding:
        if (is({"pad"})) return list(2 * chosen_axes_, -2, 4);
        if (number(0, 4) == 0) return one_of<std::string>({"same", "same_lower"});
        return list(2 * (std::ssize(shape_) - 2), 0, 3);
      default:
        return integers(name);
    }
  }

  std::mt19937_64* random_;
  const OperatorType* type_;
  GraphBuilder builder_;
  OperatorSpec spec_;
  List shape_;
  Count chosen_axes_ = 1;
  std::optional<Count> axis_;
};

}  // namespace

std::optional<Graph> random_operator(const std::string& type, std::mt19937_64& random) {
  try {
    return Draw(type, random).graph();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace cimsim
