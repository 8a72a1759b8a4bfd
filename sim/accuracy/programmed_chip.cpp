#include "sim/accuracy/programmed_chip.h"

#include <fmt/core.h>

#include "common/text.h"

namespace cimsim {
namespace {

/// Beyond this, cells are programmed again for each batch, which gives the same values.
constexpr Bytes kMemoryForCells{Count{2} << 30};
/// One sum in so many may lie beyond a calibrated ADC's range.
constexpr Count kSumsForOneClipped = 10'000;

void keep_all_cells(ProgrammedWeights& weights) {
  const std::vector<QuantisedMatrix>& matrices = weights.quantised().matrices;
  for (std::size_t matrix = 0; matrix < matrices.size(); ++matrix) {
    for (const ScaledRows& part : matrices[matrix].parts) {
      for (const Interval rows : cut_into(part.rows, weights.arithmetic().slicing.rows_active))
        weights.keep_cells(matrix, rows);
    }
  }
}

ValueRange range_of(std::span<const double> values, const Network& network, std::size_t layer) {
  ValueRange range;
  for (const double value : values) {
    if (!std::isfinite(value)) {
      throw InputError(fmt::format(
          "in the float network, an input of {} is NaN or infinite; check the data's scale",
          excerpt(network.graph().op(network.layers()[layer].op).name)));
    }
    range.add({value, value});
  }
  return range;
}

Calibration operand_ranges(const Network& network, const Samples& samples, const Effort& effort) {
  Calibration ranges(network.layers().size());
  const auto observe = [&](const Batch& batch) {
    Calibration seen(ranges.size());
    network.run(batch, [&](std::size_t layer, LayerOperands operands) {
      seen[layer] = {range_of(operands.moving, network, layer),
                     range_of(operands.held, network, layer)};
      return network.layers()[layer].float_product(operands);
    });
    return seen;
  };
  for_each_batch(samples, effort, "calibrating inputs", observe, [&](const Calibration& seen) {
    for (std::size_t layer = 0; layer < seen.size(); ++layer) {
      ranges[layer].moving.add(seen[layer].moving);
      ranges[layer].held.add(seen[layer].held);
    }
  });
  return ranges;
}

/// For each layer and slice.
using SumsOfLayers = std::vector<std::vector<LargestSums>>;

void observe_sums(const Network& network, const std::vector<MacroLayer>& chip,
                  const Samples& samples, const Effort& effort, SumsOfLayers& largest) {
  const auto observe = [&](const Batch& batch) {
    SumsOfLayers seen(largest.size());
    network.run(batch, [&](std::size_t layer, LayerOperands operands) {
      std::ranges::transform(largest[layer], std::back_inserter(seen[layer]),
                             &LargestSums::empty_part);
      if (!seen[layer].empty()) chip[layer].observe_sums(operands, seen[layer]);
      return network.layers()[layer].float_product(operands);
    });
    return seen;
  };
  for_each_batch(samples, effort, "calibrating ADCs", observe, [&](const SumsOfLayers& seen) {
    for (std::size_t layer = 0; layer < seen.size(); ++layer) {
      for (std::size_t slice = 0; slice < seen[layer].size(); ++slice)
        largest[layer][slice].add(seen[layer][slice]);
    }
  });
}

bool calibrates_adc(const Arithmetic& arithmetic) {
  return arithmetic.adc_range == AdcRange::calibrated;
}

}  // namespace

std::vector<MacroLayer> program_chip(const Network& network, const Arithmetics& arithmetics,
                                     const Calibration& calibration, NoiseKey key, Count threads) {
  const std::vector<Layer>& layers = network.layers();
  std::vector<std::size_t> owners(layers.size());  // layers that share weights share their cells
  std::map<std::pair<const RealWeights*, std::string>, std::size_t> first_users;
  for (std::size_t index = 0; index < layers.size(); ++index)
    owners[index] =
        first_users
            .try_emplace({layers[index].weights.get(), arithmetic_key(arithmetics[index])}, index)
            .first->second;

  std::vector<std::shared_ptr<ProgrammedWeights>> weights(layers.size());
  std::atomic<Count> kept = 0;
  in_parallel(layers.size(), threads, [&](std::size_t index) {
    if (!layers[index].weights || owners[index] != index) return;
    weights[index] = std::make_shared<ProgrammedWeights>(
        quantise_weights(*layers[index].weights, arithmetics[index], std::nullopt),
        arithmetics[index], key[static_cast<Count>(index)]);
    const Bytes with_these(kept += weights[index]->size_of_cells().value());
    if (with_these <= kMemoryForCells) keep_all_cells(*weights[index]);
  });
  std::vector<MacroLayer> chip;
  chip.reserve(layers.size());
  for (std::size_t index = 0; index < layers.size(); ++index)
    chip.emplace_back(layers[index], arithmetics[index], calibration[index],
                      weights[owners[index]]);
  return chip;
}

Calibration calibrate(const Network& network, const Arithmetics& arithmetics,
                      const Samples& samples, const Effort& effort) {
  Calibration calibration = operand_ranges(network, samples, effort);
  if (std::ranges::none_of(arithmetics, calibrates_adc)) return calibration;
  Arithmetics ideal = arithmetics;
  for (Arithmetic& arithmetic : ideal) arithmetic = without(arithmetic, ErrorSources().set());
  const std::vector<MacroLayer> chip =
      program_chip(network, ideal, calibration, NoiseKey(0), effort.threads);
  SumsOfLayers largest(chip.size());
  for (std::size_t layer = 0; layer < chip.size(); ++layer) {
    if (!calibrates_adc(arithmetics[layer])) continue;
    const Count sums = chip[layer].conversion_count() * samples.batch_count();
    largest[layer].assign(to_index(chip[layer].slices().count()),
                          LargestSums(sums / kSumsForOneClipped + 1));
  }
  observe_sums(network, chip, samples, effort, largest);
  for (std::size_t layer = 0; layer < chip.size(); ++layer) {
    // With an odd limit, no sum lies halfway between two codes.
    for (const LargestSums& sums : largest[layer])
      calibration[layer].adc_limits.push_back(sums.value() | 1);
  }
  return calibration;
}

}  // namespace cimsim
