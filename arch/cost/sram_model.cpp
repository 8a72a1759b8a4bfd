#include "arch/cost/sram_model.h"

#include <algorithm>
#include <cmath>

#include "arch/cost/sram_table.h"
#include "arch/cost/technology.h"

namespace cimsim {
namespace {

/// Beyond the table. Energy against capacity and word width follows the table's own mean slopes.
/// That small memories lose density is an assumption.
constexpr double kEnergyByCapacity = 0.55;
constexpr double kEnergyByWord = 0.85;
constexpr double kSmallAreaByCapacity = 0.9;
/// Below the table's nodes SRAM gains less than logic: area is linear in the node, as in
/// hwcomponents-cacti, and this power for energy is an assumption.
constexpr double kEnergyBySmallNode = 0.75;

/// Along a straight line in logarithms.
SramRun between(const SramRun& low, const SramRun& high, double share) {
  const auto mix = [share](double a, double b) { return a * std::pow(b / a, share); };
  return {mix(low.read_pj, high.read_pj), mix(low.write_pj, high.write_pj),
          mix(low.leakage_mw, high.leakage_mw), mix(low.area_mm2, high.area_mm2)};
}

SramRun scaled(const SramRun& run, double energy, double leakage, double area) {
  return {run.read_pj * energy, run.write_pj * energy, run.leakage_mw * leakage,
          run.area_mm2 * area};
}

SramRun at_capacity(std::size_t device, std::size_t node, std::size_t word, double capacity) {
  const double doublings = std::log2(capacity / kSmallestSramRun);
  const double inside = std::clamp<double>(doublings, 0, kSramCapacities - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(inside), kSramCapacities - 2);
  const SramRun run =
      between(sram_run(device, node, word, below), sram_run(device, node, word, below + 1),
              inside - static_cast<double>(below));
  const double beyond = std::exp2(doublings - inside);
  return scaled(run, std::pow(beyond, kEnergyByCapacity), beyond,
                beyond < 1 ? std::pow(beyond, kSmallAreaByCapacity) : beyond);
}

SramRun at_word(std::size_t device, std::size_t node, double word, double capacity) {
  const double inside = std::clamp(word, kSramWordBytes.front(), kSramWordBytes.back());
  const SramRun run =
      between(at_capacity(device, node, 0, capacity), at_capacity(device, node, 1, capacity),
              std::log2(inside / kSramWordBytes.front()));
  return scaled(run, std::pow(word / inside, kEnergyByWord), 1, 1);
}

}  // namespace

SramCosts sram_costs(Bytes capacity, Bytes word, SramDevice device, const Technology& technology) {
  if (capacity == Bytes()) return {};
  const auto type = static_cast<std::size_t>(device);
  const double inside = std::clamp(technology.node.value(), kSramNodes.front(), kSramNodes.back());
  const auto at_node = [&](std::size_t node) {
    const Scaling scaling({Nanometres(inside), Volts(kSramVdd[type][node])}, technology);
    const SramRun run = at_word(type, node, word.real(), capacity.real());
    if (technology.node.value() >= inside) {
      return scaled(run, scaling.energy(), scaling.voltage(), scaling.area());
    }
    return scaled(run, scaling.energy(kEnergyBySmallNode), scaling.voltage(),
                  technology.node.value() / inside);
  };
  const std::size_t below = inside < kSramNodes[1] ? 0 : 1;
  const SramRun run = between(
      at_node(below), at_node(below + 1),
      std::log(inside / kSramNodes[below]) / std::log(kSramNodes[below + 1] / kSramNodes[below]));
  return {picojoules(run.read_pj), picojoules(run.write_pj), Watts(run.leakage_mw * 1e-3),
          SquareMillimetres(run.area_mm2)};
}

}  // namespace cimsim
