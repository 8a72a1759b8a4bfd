#include "sim/accuracy/evaluation.h"

#include <nlohmann/json.hpp>

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& stored, const std::optional<T>& value) {
    stored = value ? json(*value) : json();
  }
  static void from_json(const json& stored, std::optional<T>& value) {
    value = stored.is_null() ? std::nullopt : std::optional(stored.get<T>());
  }
};

namespace cimsim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LayerScore, snr_db, clipped_conversions, clipped_inputs,
                                   input_activity, weight_sparsity, input_max, weight_max,
                                   has_stated_input_scale, has_stated_weight_scales, adc_limits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NetworkScore, samples, top1, top1_deviation, float_top1,
                                   agreement, logit_error, logit_error_deviation, layers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceTrial, switched_off, score)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AdcTrial, bits, loss)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Evaluation, score, sources, costliest, adc_trials,
                                   fewest_adc_bits)

std::string evaluation_text(const Evaluation& evaluation) {
  return nlohmann::json(evaluation).dump();
}

Evaluation parse_evaluation(const std::string& text) {
  return nlohmann::json::parse(text).get<Evaluation>();
}

}  // namespace cimsim
