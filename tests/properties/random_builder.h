#pragma once

#include "mapper/graph/builder.h"
#include "tests/properties/dice.h"

namespace cimsim {

/// What all random graphs are made with: random sizes, and operators with fresh names.
class RandomBuilder {
 protected:
  using Counts = std::vector<Count>;

  explicit RandomBuilder(Dice& dice)
      : dice_(dice), builder_{"random", width(dice, 4), width(dice, 3)}, batch_(small(4, 3)) {
    builder_.set_batch(batch_);
  }

  Dice& dice() { return dice_; }
  GraphBuilder& builder() { return builder_; }
  Count batch() const { return batch_; }

  static Count width(Dice& dice, Count rarity) {
    return dice.one_in(rarity) ? dice.pick<Count>({1, 2, 3, 4, 4, 6, 12, 16}) : 8;
  }
  Count extent() { return dice_.pick<Count>({1, 2, 3, 4, 5, 6, 7, 8, 8, 9, 11, 12, 13}); }
  /// 1, but for one time in `rarity`.
  Count small(Count rarity, Count most) {
    return dice_.one_in(rarity) ? dice_.between(2, most) : 1;
  }
  Count flag() { return dice_.between(0, 1); }
  std::string word(std::initializer_list<const char*> words) { return dice_.pick(words); }
  Shape shape(TensorId id) const { return builder_.tensor(id).shape; }
  std::string name(const std::string& stem) { return stem + std::to_string(++names_); }

  TensorId input(const Shape& extents) {
    return builder_.add_input({.name = name("x"),
                               .shape = extents,
                               .layout = dice_.one_in(10) ? Layout::row_major : Layout::automatic});
  }

  TensorId add(const std::string& type, std::vector<TensorId> inputs, Attributes attributes = {}) {
    OperatorSpec spec{name(type), type, std::move(inputs), std::move(attributes)};
    if (dice_.one_in(25)) spec.bits = width(dice_, 1);
    if (dice_.one_in(30)) spec.layout = Layout::row_major;
    return builder_.add(std::move(spec));
  }

  TensorId split_heads(TensorId x, Count heads, Count size, const Counts& order) {
    return add("transpose", {add("reshape", {x}, {{"shape", Counts{0, 0, heads, size}}})},
               {{"perm", order}});
  }

  TensorId merge_heads(TensorId x) {
    return add("reshape", {add("transpose", {x}, {{"perm", Counts{0, 2, 1, 3}}})},
               {{"shape", Counts{0, 0, -1}}});
  }

 private:
  Dice& dice_;
  GraphBuilder builder_;
  Count batch_;
  Count names_ = 0;
};

}  // namespace cimsim
