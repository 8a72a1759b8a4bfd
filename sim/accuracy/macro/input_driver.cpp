#include "sim/accuracy/macro/input_driver.h"

#include <bit>

namespace cimsim {
namespace {

std::pair<Coding, Count> coding_and_shift(const Grid& grid, const Precision& precision,
                                          Count width) {
  const Count bits = precision.input_bits;
  if (precision.sign_magnitude)
    return {{Coding::Form::sign_magnitude, std::max<Count>(bits - 1, 1)}, 0};
  if (grid.low >= 0 && grid.high < Count{1} << bits) return {{Coding::Form::natural, bits}, 0};
  Coding coding = unipolar_coding(bits, width, true);
  if (!grid.is_binary) coding.unit = 1;
  return {coding, coding.shift_for(grid.low, grid.high)};
}

}  // namespace

Grid grid_for(const std::optional<Grid>& stated, ValueRange range, Count bits, bool is_symmetric) {
  const Count codes = Count{1} << bits;
  if (stated) {
    Grid own = *stated;
    if (is_symmetric && own.low == -codes / 2 && bits > 1) ++own.low;
    if (is_symmetric ? std::max(-own.low, own.high) < codes / 2 : own.high - own.low < codes)
      return own;
    range = {own.step * static_cast<double>(own.low), own.step * static_cast<double>(own.high)};
  }
  if (is_symmetric || range.least < 0 || range.greatest == 0)
    return symmetric_grid(range.largest(), bits);
  return {range.greatest / static_cast<double>(codes - 1), 0, codes - 1};
}

InputDriver::InputDriver(const Grid& grid, const Arithmetic& arithmetic)
    : grid_(grid),
      step_bits_(arithmetic.slicing.input_bits_per_step),
      conversion_bits_(step_bits_ * arithmetic.slicing.steps_per_conversion),
      has_noise_(arithmetic.cells.read.model != ErrorModel::none),
      has_wires_(arithmetic.cells.wire_rows > 0) {
  std::tie(on_wires_, wire_shift_) =
      coding_and_shift(grid, arithmetic.precision, arithmetic.is_analog ? conversion_bits_ : 1);
  if (arithmetic.is_analog) {
    coding_ = on_wires_;
    shift_ = wire_shift_;
  } else {
    const auto largest = static_cast<std::uint64_t>(std::max({-grid.low, grid.high, Count{1}}));
    coding_ = {Coding::Form::sign_magnitude, static_cast<Count>(std::bit_width(largest))};
  }
  conversion_bits_ = std::min(conversion_bits_, coding_.bits);
  step_bits_ = std::min(step_bits_, conversion_bits_);
  for (Count bit = 0; bit < coding_.bits; bit += conversion_bits_)
    places_.push_back(coding_.place(bit));
}

double InputDriver::largest_level() const {
  return std::ldexp(1.0, static_cast<int>(conversion_bits_)) - 1;
}

Count InputDriver::ones(Count steps) const {
  return std::popcount(on_wires_.pattern((steps + wire_shift_) >> (on_wires_.unit - 1)));
}

void InputDriver::fill(std::span<const std::int32_t> codes, Count rows, InputSteps& steps) const {
  steps.vectors = std::ssize(codes) / rows;
  steps.places = places_;
  const Count room = std::ssize(codes) * conversions();
  steps.levels.reset(room);
  steps.powers.reset(has_noise_ ? room : 0);
  steps.magnitudes.reset(has_wires_ ? room : 0);
  const bool has_signs = coding_.form == Coding::Form::sign_magnitude;
  std::vector<CodedRow> driven(to_index(rows));
  for (; !codes.empty(); codes = codes.subspan(to_index(rows))) {
    std::size_t count = 0;
    for (std::uint32_t row = 0; row < rows; ++row) {
      driven[count] = {row, coding_.pattern(codes[row]),
                       has_signs && codes[row] < 0 ? -1.0F : 1.0F};
      count += codes[row] != 0 ? 1 : 0;
    }
    for (Count bit = 0; bit < coding_.bits; bit += conversion_bits_)
      add_conversion(std::span(driven).first(count), bit, steps);
  }
}

void InputDriver::add_conversion(std::span<const CodedRow> rows, Count first_bit,
                                 InputSteps& steps) const {
  const std::uint32_t mask = (1U << conversion_bits_) - 1;
  const auto add = [rows, first_bit, mask](Drives& drives, const auto& level) {
    const auto digit = [=](std::size_t index) {
      return static_cast<std::int32_t>((rows[index].pattern >> first_bit) & mask);
    };
    drives.add_list(
        rows.size(), [=](std::size_t index) { return digit(index) != 0; },
        [=](std::size_t index) { return rows[index].row; },
        [=](std::size_t index) { return level(digit(index), rows[index].sign); });
  };
  add(steps.levels,
      [](std::int32_t digit, float sign) { return sign * static_cast<float>(digit); });
  if (has_wires_) {
    add(steps.magnitudes, [mask](std::int32_t digit, float /*sign*/) {
      return static_cast<float>(digit) / static_cast<float>(mask);
    });
  }
  if (!has_noise_) return;
  // Each step that is integrated draws noise of its own.
  add(steps.powers, [this](std::int32_t digit, float /*sign*/) {
    float power = 0;
    for (Count bit = 0; bit < conversion_bits_; bit += step_bits_) {
      const auto part = static_cast<float>(digit & (((Count{1} << step_bits_) - 1) << bit));
      power += part * part;
    }
    return power;
  });
}

}  // namespace cimsim
