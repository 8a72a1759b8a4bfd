#include "arch/spec/devices.h"

#include <algorithm>
#include <cmath>

namespace cimsim {
namespace {

// The ranges and the fits of their deviations, in microsiemens, are CrossSim 3.2's.
/// Joshi et al., Nature Communications 11, 2473 (2020).
constexpr DeviceRange kJoshiPcm{25, 100};
/// Milo et al., IRPS 2021.
constexpr DeviceRange kMiloRram{225, 4.5};
/// Wan et al., Nature 608, 504 (2022), a second after programming.
constexpr DeviceRange kWanRram{39, 39};

/// Of a cell's capacitor of 1 fF at 28 nm (Kavishwar and Shanbhag, arXiv 2507.09776).
constexpr double kCapacitorMismatch = 0.00664;
/// The short-term noise of PCM at its highest conductance (Rasch et al., arXiv 2302.08469).
constexpr double kPcmReadNoise = 0.0175;

/// `terms` are those of a polynomial in the conductance in microsiemens, the constant first.
double fitted(const DeviceRange& device, const std::array<double, 4>& terms, double conductance) {
  const double g = std::min(conductance, 1.0) * device.top_microsiemens;
  return (terms[0] + g * (terms[1] + g * (terms[2] + g * terms[3]))) / device.top_microsiemens;
}

}  // namespace

DeviceRange device_range(const MacroSpec& macro) {
  const ErrorModel named = macro.errors.programming.model;
  if (named == ErrorModel::rram_milo) return kMiloRram;
  if (named == ErrorModel::rram_wan) return kWanRram;
  if (named == ErrorModel::pcm_joshi || macro.kind == MacroKind::pcm) return kJoshiPcm;
  return macro.kind == MacroKind::rram ? kWanRram : DeviceRange{};
}

RandomError programming_error_of(const MacroSpec& macro) {
  const RandomError& stated = macro.errors.programming;
  if (stated.model != ErrorModel::by_kind) return stated;
  if (macro.kind == MacroKind::rram) return {ErrorModel::rram_wan};
  if (macro.kind == MacroKind::pcm) return {ErrorModel::pcm_joshi};
  if (macro.kind != MacroKind::sram_analog) return {ErrorModel::none};
  return {ErrorModel::proportional, stated.sigma.value_or(kCapacitorMismatch)};
}

RandomError read_noise_of(const MacroSpec& macro) {
  if (macro.errors.read.model != ErrorModel::by_kind) return macro.errors.read;
  return {macro.kind == MacroKind::pcm ? ErrorModel::pcm_rasch : ErrorModel::none};
}

double deviation(const RandomError& error, double conductance) {
  switch (error.model) {
    case ErrorModel::independent:
      return *error.sigma;
    case ErrorModel::proportional:
      return *error.sigma * conductance;
    case ErrorModel::pcm_joshi:
      return fitted(kJoshiPcm, {0.28638599, 0.07585724, -0.00178767}, conductance);
    case ErrorModel::rram_milo:
      return fitted(kMiloRram, {4.782321, -0.009107}, conductance);
    case ErrorModel::rram_wan:
      return fitted(kWanRram, {1.053, 0.2374, -0.01167, 0.0001536}, conductance);
    case ErrorModel::pcm_rasch:
      return kPcmReadNoise * std::sqrt(conductance);
    default:
      return 0;
  }
}

// As AIHWKit 1.1 has it, after Nandakumar et al., ICECS 2019.
double drift_factor(double conductance, Seconds age, double draw) {
  constexpr double kFirstRead = 20;
  const double log = std::log(conductance);
  const double mean = std::clamp(0.0244 - 0.0155 * log, 0.049, 0.1);
  const double spread = std::clamp(-0.0059 - 0.0125 * log, 0.008, 0.045);
  return std::pow(1 + age.value() / kFirstRead, -std::abs(mean + spread * draw));
}

}  // namespace cimsim
