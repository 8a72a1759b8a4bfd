#include "arch/cost/provenance.h"

#include <fmt/core.h>

#include <algorithm>

#include "arch/cost/macro_model.h"
#include "arch/file/cost_info.h"
#include "arch/file/ddr_presets.h"
#include "arch/file/hardware_file.h"
#include "arch/file/settings.h"

namespace cimsim {
namespace {

constexpr std::string_view kStated = "set by the hardware file or --set";

template <class Range>
bool contains(const Range& costs, Cost cost) {
  return std::ranges::find(costs, cost) != costs.end();
}

double factor_of(const MacroFactors& factors, Cost cost) {
  if (cost == Cost::row_drive) return factors.drivers;
  if (cost == Cost::cell_operation || cost == Cost::adder_tree) return factors.cells;
  if (contains(kMacroEnergyParts, cost)) return factors.readout;
  if (contains(kMacroAreaParts, cost)) return factors.area;
  return cost == Cost::macro_cycle_time ? factors.cycle_time : 1;
}

std::string source_of(const Arch& arch, const CostInfo& info) {
  if (!applies_to(info.applies, arch.macro)) return "this kind of macro has none";
  if (arch.overrides[info.cost]) return std::string(kStated);
  if (arch.overrides[Cost::macro_cycle_energy] && contains(kMacroEnergyParts, info.cost)) {
    return "its modelled share of macro.cycle_energy";
  }
  if (arch.overrides[Cost::macro_area] && contains(kMacroAreaParts, info.cost)) {
    return "its modelled share of macro.area";
  }
  const double factor = factor_of(arch.macro.factors, info.cost);
  if (factor == 1) return std::string(info.source);
  return fmt::format("{}; times a factor of {}", info.source, factor);
}

CostFigure figure(std::string_view key, double amount, Dimension dimension,
                  std::string_view meaning, std::string_view source) {
  const ReportUnit unit = report_unit(dimension);
  return {std::string(key), amount * unit.per_base_unit, std::string(unit.symbol),
          std::string(meaning), std::string(source)};
}

void add_ddr_figures(Arch arch, std::vector<CostFigure>& figures) {
  Arch preset = parse_arch("version: 1", {"ddr.preset=" + arch.ddr.preset});
  const std::vector<Setting> defaults = settings_of(preset);
  for (const Setting& setting : settings_of(arch)) {
    const bool is_area = setting.domain.dimension == Dimension::area;
    if (!setting.key.starts_with(is_area ? "ddr." : "ddr.energy.")) continue;
    const double amount = *setting.field.get().number;
    std::string_view source = is_area ? "assumption" : ddr_preset(arch.ddr.preset).energy_source;
    if (amount != find_setting(defaults, std::string(setting.key), {}).field.get().number) {
      source = kStated;
    }
    figures.push_back(figure(setting.key, amount, setting.domain.dimension, setting.help, source));
  }
}

}  // namespace

std::vector<CostFigure> cost_figures(const Chip& chip) {
  std::vector<CostFigure> figures;
  for (const CostInfo& info : cost_table()) {
    figures.push_back(figure(info.key, chip.cost(info.cost), info.dimension, info.help,
                             source_of(chip.arch(), info)));
  }
  add_ddr_figures(chip.arch(), figures);
  return figures;
}

MacroCostBasis macro_cost_basis(const Chip& chip) {
  const Arch& arch = chip.arch();
  const auto is_overridden = [&arch](Cost cost) { return arch.overrides[cost].has_value(); };
  if (is_overridden(Cost::macro_cycle_energy) ||
      std::ranges::any_of(kMacroEnergyParts, is_overridden)) {
    return {"overridden",
            fmt::format("Macro energy is overridden: as good as the given figures, and typically "
                        "{:.0f}x off in the parts left to the model.",
                        kBlindError)};
  }
  const MacroFactors& factors = arch.macro.factors;
  if (factors.drivers != 1 || factors.cells != 1 || factors.readout != 1) {
    return {"calibrated",
            fmt::format("Macro energy is calibrated: typically within {:.0f}% of the measured "
                        "macro, and {:.0f}% for the worst reference chip.",
                        100 * (kCalibratedError - 1), 100 * (kWorstCalibratedError - 1))};
  }
  if (arch.macro.kind == MacroKind::pcm) {
    return {"blind",
            fmt::format("Macro energy is blind, and PCM is barely checked: about {:.0f}x off on "
                        "two published chips.",
                        kBlindPcmError)};
  }
  return {
      "blind",
      fmt::format("Macro energy is blind (no measurement of this macro): typically {:.0f}x off.",
                  kBlindError)};
}

std::vector<std::string> chip_warnings(const Chip& chip) {
  const Arch& arch = chip.arch();
  std::vector<std::string> warnings;
  if (const Count lost = chip.core().adc_bits_lost(); lost > 0) {
    warnings.push_back(fmt::format(
        "the ADC has {} bits and a lossless conversion needs {}, so results lose precision; raise "
        "macro.adc_bits or lower macro.rows_active",
        arch.macro.adc_bits, arch.macro.adc_bits + lost));
  }
  if (chip.core().macro_clock() < arch.clock) {
    const Technology& technology = arch.technology;
    MacroSpec deeper = arch.macro;
    ++deeper.pipeline_stages;
    const bool stages_help =
        macro_cycle_time(deeper, technology) < macro_cycle_time(arch.macro, technology);
    const char* remedy = stages_help ? "raise macro.pipeline_stages or lower the clock"
                                     : "raise technology.vdd or lower the clock";
    warnings.push_back(fmt::format(
        "the macros cannot reach the clock of {:.4g} MHz and run at {:.4g} MHz; {}",
        arch.clock.value() / 1e6, chip.core().macro_clock().value() / 1e6,
        arch.overrides[Cost::macro_cycle_time] ? "macro.cycle_time sets that" : remedy));
  }
  return warnings;
}

}  // namespace cimsim
