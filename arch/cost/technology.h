#pragma once

#include <cmath>

#include "arch/spec/arch.h"

namespace cimsim {

/// Switched capacitance against the node, outside the macros: an assumption. From 45 nm to 7 nm,
/// Stillmaker and Baas's tables give 1.27 and Jouppi's 8-bit multiplier and adder 0.56 and 0.78.
constexpr double kCapacitanceExponent = 0.9;
/// Stillmaker and Baas's areas from 130 nm to 7 nm follow this power.
constexpr double kAreaExponent = 1.6;

/// How a circuit's costs at `to` compare with those at `from`.
class Scaling {
 public:
  Scaling(const Technology& from, const Technology& to)
      : node_(to.node / from.node), from_vdd_(from.vdd.value()), to_vdd_(to.vdd.value()) {}

  double energy(double exponent = kCapacitanceExponent) const {
    return std::pow(node_, exponent) * voltage() * voltage();
  }
  double area() const { return std::pow(node_, kAreaExponent); }
  double delay() const { return node_ * gate_delay(to_vdd_) / gate_delay(from_vdd_); }
  double voltage() const { return to_vdd_ / from_vdd_; }

 private:
  /// The alpha-power law. The threshold and the power are assumptions.
  static double gate_delay(double vdd) { return vdd / std::pow(vdd - 0.28, 1.3); }

  double node_;
  double from_vdd_;
  double to_vdd_;
};

/// Where this model's own capacitances, areas and delays are stated.
constexpr Technology kReferenceTechnology{Nanometres(28), Volts(1)};

constexpr double kFemto = 1e-15;
constexpr double kPico = 1e-12;
constexpr double kNano = 1e-9;
constexpr double kSquareMicrometre = 1e-6;  ///< in square millimetres

/// In square micrometres at the reference node: Aladdin's 40 nm library, scaled. The gate is an
/// assumption.
constexpr double kFullAdderArea = 4.9;
constexpr double kFlipFlopArea = 3.4;
constexpr double kGateArea = 0.6;

// Horowitz, ISSCC 2014, as quoted; the supply is an assumption. The register is Aladdin's.
constexpr Technology kLogicTechnology{Nanometres(45), Volts(0.9)};
constexpr double kMultiply8Bits = 0.2 * kPico;
constexpr double kAddPerBit = 0.1 * kPico / 32;
constexpr double kRegisterPerBit = 0.009 * kPico;

/// An assumption: low-power logic leaks 2 mW for each square millimetre at 1 V.
inline double logic_leakage(double area, const Technology& technology) {
  return 2e-3 * area * technology.vdd.value();
}

}  // namespace cimsim
