#include <bit>

#include "common/text.h"
#include "tests/properties/dice.h"
#include "tests/sim/accuracy/bench.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

class Chooser : public Dice {
 public:
  using Dice::Dice;

  Arithmetic macro() {
    return {.precision = {.input_bits = pick<Count>({2, 4, 8, 8, 8, 12}),
                          .weight_bits = pick<Count>({2, 4, 8, 8, 8, 12}),
                          .sign_magnitude = between(0, 2) == 0},
            .is_analog = true,
            .slicing = {static_cast<SignedWeights>(between(0, 2)), pick<Count>({3, 8, 16, 64, 200}),
                        pick<Count>({1, 1, 2, 3, 8}), pick<Count>({1, 1, 2, 8}),
                        pick<Count>({1, 1, 1, 2, 3, 8}), pick<Count>({1, 1, 1, 2, 8})}};
  }

  /// Whole numbers up to the largest that the widths hold, so that every scale is 1.
  void fill(LayerBench& bench, const Precision& precision, bool has_signed_inputs) {
    const Count inputs = (Count{1} << (precision.input_bits -
                                       (has_signed_inputs || precision.sign_magnitude ? 1 : 0))) -
                         1;
    const Count weights = (Count{1} << (precision.weight_bits - 1)) - 1;
    const Count lowest = has_signed_inputs ? -inputs : 0;
    bench.set_moving([&](Count at) {
      return static_cast<double>(at < 2 ? (1 - at) * inputs + at * lowest
                                        : between(lowest, inputs));
    });
    bench.set_held([&](Count at) {
      return static_cast<double>(at == 0 ? weights : between(-weights, weights));
    });
  }
};

const std::vector<std::string>& contractions() {
  static const std::vector<std::string> all = split(R"(
inputs: [{name: x, shape: [2, 3, 150]}]
ops: [{type: linear, out_features: 11}];
inputs: [{name: x, shape: [1, 40]}]
ops: [{type: linear, out_features: 70}];
inputs: [{name: x, shape: [2, 3, 6, 5]}]
ops: [{type: conv, out_channels: 5, kernel: 3, pad: 1, stride: 2}];
inputs: [{name: x, shape: [1, 6, 9]}]
ops: [{type: conv, out_channels: 9, kernel: 3, pad: 2, dilation: 2, groups: 3}];
inputs: [{name: x, shape: [1, 4, 3, 3]}]
ops: [{type: conv_transpose, out_channels: 2, kernel: 3, stride: 2, groups: 2}];
inputs: [{name: a, shape: [2, 3, 4, 9]}, {name: b, shape: [2, 1, 9, 5]}]
ops: [{type: matmul, inputs: [a, b]}];
inputs: [{name: a, shape: [9, 4]}, {name: b, shape: [3, 5, 9]}]
ops: [{type: matmul, inputs: [a, b], transpose_a: true, transpose_b: true}];
inputs: [{name: a, shape: [2, 4, 9]}, {name: b, shape: [9]}]
ops: [{type: matmul, inputs: [a, b]}];
inputs: [{name: x, shape: [2, 9, 4]}]
constants: [{name: w, shape: [5, 9]}]
ops: [{type: matmul, inputs: [w, x]}])",
                                                    ';');
  return all;
}

/// The bits of the largest sum, and a sign.
Count lossless_width(const Arithmetic& arithmetic) {
  const Slicing& s = arithmetic.slicing;
  const Count input =
      std::min(s.input_bits_per_step * s.steps_per_conversion, arithmetic.precision.input_bits);
  const Count weight = std::min(s.bits_per_cell * s.columns_per_conversion,
                                round_up(arithmetic.precision.weight_bits, s.bits_per_cell));
  const Count largest = s.rows_active * ((Count{1} << input) - 1) * ((Count{1} << weight) - 1);
  return static_cast<Count>(std::bit_width(static_cast<std::uint64_t>(largest))) + 1;
}

TEST_CASE(
    "a lossless ADC without noise gives integer arithmetic exactly, as a digital macro does") {
  for_each_instruction_set([] {
    Chooser choose(19);
    for (std::size_t round = 0; round < 180; ++round) {
      LayerBench bench(contractions()[round % contractions().size()]);
      Arithmetic arithmetic = choose.macro();
      arithmetic.adc_bits = lossless_width(arithmetic);
      choose.fill(bench, arithmetic.precision, choose.between(0, 1) == 1);
      INFO(round << ": " << arithmetic_key(arithmetic));
      const std::vector<double> exact = bench.interpreted();
      CHECK(bench.on_chip(arithmetic) == exact);
      CHECK(bench.on_chip(exact_arithmetic(arithmetic.precision)) == exact);
      if (arithmetic.precision.input_bits + arithmetic.precision.weight_bits <= 16)
        CHECK(bench.in_floats() == exact);
    }
  });
}

/// An integer as digits of `width` bits with their places, the lowest first. `added` is what must
/// be taken away again.
struct PlainDigits {
  std::vector<std::pair<Count, Count>> digits;
  Count added = 0;
};

PlainDigits plain_digits(Count value, Count bits, Count width, SignedWeights form, bool is_signed) {
  PlainDigits cut;
  const bool has_pairs = form == SignedWeights::differential;
  const bool has_sign_digit =
      is_signed && form == SignedWeights::twos_complement && (bits - 1) % width == 0;
  if (is_signed && !has_pairs && !has_sign_digit) cut.added = Count{1} << (bits - 1);
  const Count pattern =
      has_pairs ? std::abs(value) : (value + cut.added + (Count{1} << bits)) % (Count{1} << bits);
  for (Count bit = 0; bit < (has_pairs ? bits - 1 : bits); bit += width) {
    const Count digit = (pattern >> bit) % (Count{1} << width);
    cut.digits.emplace_back(has_pairs && value < 0 ? -digit : digit,
                            (has_sign_digit && bit == bits - 1 ? -1 : 1) * (Count{1} << bit));
  }
  return cut;
}

/// One output, conversion by conversion.
double plain_output(std::span<const double> inputs, std::span<const double> weights,
                    const Arithmetic& macro, bool has_signed_inputs, Count& clipped) {
  const Precision& p = macro.precision;
  const Slicing& s = macro.slicing;
  const bool has_pairs = s.signed_weights == SignedWeights::differential;
  const Count input_width = std::min(s.input_bits_per_step * s.steps_per_conversion,
                                     p.input_bits - (p.sign_magnitude ? 1 : 0));
  const Count stored_bits = p.weight_bits - (has_pairs ? 1 : 0);
  const Count cell_bits = std::min(s.bits_per_cell, stored_bits);
  const Count slice_width = cell_bits * s.columns_per_conversion;
  const bool is_signed = has_pairs || p.sign_magnitude;
  const double top = std::exp2(static_cast<double>(macro.adc_bits - (is_signed ? 1 : 0))) - 1;
  std::map<std::array<Count, 3>, Count> sums;  // by row group and the two places
  double total = 0;
  for (Count row = 0; row < std::ssize(inputs); ++row) {
    const auto a = static_cast<Count>(inputs[to_index(row)]);
    const auto q = static_cast<Count>(weights[to_index(row)]);
    const PlainDigits x = plain_digits(
        a, p.input_bits, input_width,
        p.sign_magnitude ? SignedWeights::differential : SignedWeights::twos_complement,
        has_signed_inputs);
    const PlainDigits w =
        plain_digits(q, p.weight_bits, std::min<Count>(slice_width, 32), s.signed_weights, true);
    total -= static_cast<double>((a + x.added) * (q + w.added) - a * q);
    for (const auto& [level, step_place] : x.digits) {
      for (const auto& [cell, slice_place] : w.digits)
        sums[{row / s.rows_active, step_place, slice_place}] += level * cell;
    }
  }
  for (const auto& [where, sum] : sums) {
    const Count left = stored_bits - std::countr_zero(static_cast<std::uint64_t>(where[2]));
    const Count slice_bits = std::min(slice_width, round_up(left, cell_bits));
    const auto full = static_cast<double>(s.rows_active * ((Count{1} << input_width) - 1) *
                                          ((Count{1} << slice_bits) - 1));
    const double limit = macro.adc_range == AdcRange::unit ? top : std::max(full, top);
    const double code = std::nearbyint(static_cast<double>(sum) * top / limit);
    clipped += std::abs(code) > top ? 1 : 0;
    total += std::clamp(code, -top, top) * limit / top * static_cast<double>(where[1] * where[2]);
  }
  return total;
}

TEST_CASE("a narrow ADC gives what conversions that are worked one by one give") {
  constexpr Count kVectors = 2;
  constexpr Count kRows = 70;
  constexpr Count kColumns = 3;
  for_each_instruction_set([] {
    Chooser choose(23);
    for (int round = 0; round < 100; ++round) {
      Arithmetic macro = choose.macro();
      macro.precision.input_bits = std::min<Count>(macro.precision.input_bits, 8);
      macro.precision.weight_bits = std::min<Count>(macro.precision.weight_bits, 8);
      macro.adc_bits = choose.between(2, 7);
      macro.adc_range = choose.between(0, 2) == 0 ? AdcRange::unit : AdcRange::full;
      const bool has_signed_inputs = choose.between(0, 1) == 1;
      LayerBench bench = linear_bench(kVectors, kRows, kColumns);
      choose.fill(bench, macro.precision, has_signed_inputs);
      LayerTally tally;
      const std::vector<double> found = bench.on_chip(macro, &tally);
      Count clipped = 0;
      INFO(round << ": " << arithmetic_key(macro));
      for (std::size_t at = 0; at < found.size(); ++at) {
        const double wanted =
            plain_output(std::span(bench.moving()).subspan(at / kColumns * kRows, kRows),
                         std::span(bench.held()).subspan(at % kColumns * kRows, kRows), macro,
                         has_signed_inputs, clipped);
        CHECK(std::abs(found[at] - wanted) < 1e-6);
      }
      CHECK(tally.clipped_conversions == clipped);
    }
  });
}

TEST_CASE("each group of rows with a scale of its own keeps its small weights") {
  LayerBench bench = linear_bench(1, 4, 1);
  bench.set_moving([](Count /*at*/) { return 255; });
  bench.set_held([](Count at) { return std::array{700.0, -100.0, 7.0, 3.0}[to_index(at)]; });
  CHECK(bench.on_chip(exact_arithmetic({.weight_bits = 4}))[0] == 255 * 600);
  CHECK(bench.on_chip(exact_arithmetic({.weight_bits = 4, .scale_rows = 2}))[0] == 255 * 610);
}

TEST_CASE("single bits are signs, on every coding") {
  LayerBench bench = linear_bench(1, 5, 1);
  bench.set_moving([](Count at) { return std::array{2.0, -2.0, 0.5, -0.1, 2.0}[to_index(at)]; });
  bench.set_held([](Count at) { return std::array{4.0, -2.0, 3.0, -1.0, -5.0}[to_index(at)]; });
  const Precision binary{.input_bits = 1, .weight_bits = 1};
  // Four signs agree and one differs. The scales are the largest input and the mean weight.
  const double wanted = (4 - 1) * 2 * 3;
  CHECK(bench.on_chip(exact_arithmetic(binary))[0] == wanted);
  for (const SignedWeights form :
       {SignedWeights::twos_complement, SignedWeights::differential, SignedWeights::offset})
    CHECK(bench.on_chip({binary, true, {form, 4}, 4})[0] == wanted);
}

TEST_CASE(
    "activity counts the ones of each vector's bits, with the padding, and sparsity the zeros") {
  LayerBench bench(
      "inputs: [{name: x, shape: [1, 1, 3]}]\nops: [{type: conv, out_channels: 2, kernel: 3, pad: "
      "1}]");
  bench.set_moving([](Count at) { return std::array{255.0, 3.0, 0.0}[to_index(at)]; });
  bench.set_held([](Count at) { return at < 2 ? 0.001 : 1; });
  LayerTally tally;
  bench.on_chip(exact_arithmetic({}), &tally);
  CHECK(tally.applied_bits == Count{3} * 3 * 8);
  CHECK(tally.applied_ones == 2 * 8 + 3 * 2);
  CHECK(tally.zero_weights == 2);
  CHECK(tally.weights == 6);
}

TEST_CASE("the largest sums are those that a sort finds, however they are split") {
  Chooser choose(5);
  for (const Count rank : {1, 7, 300}) {
    LargestSums all(rank);
    std::vector<Count> values;
    for (int round = 0; round < 20; ++round) {
      LargestSums part = all.empty_part();
      for (int index = 0; index < 100; ++index)
        part.add(values.emplace_back(choose.between(0, 500)));
      all.add(part);
    }
    std::ranges::sort(values, std::greater());
    CHECK(all.value() == values[to_index(rank - 1)]);
  }
}

}  // namespace
}  // namespace cimsim
