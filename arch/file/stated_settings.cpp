#include "arch/file/stated_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "arch/file/cost_info.h"
#include "arch/spec/devices.h"
#include "common/error.h"

namespace cimsim {
namespace {

/// Leaves room to count bits, and sums of such sizes, in 64 bits.
constexpr double kLargestCapacity = 0x1p56;

class Checker {
 public:
  Checker(const Arch& arch, const StatedSettings& stated) : arch_(arch), stated_(stated) {}

  void check_macro() const {
    const MacroSpec& macro = arch_.macro;
    at_most("macro.rows_active", macro.rows_active, "macro.rows", macro.rows);
    at_most("macro.adc_count", macro.adc_count, "macro.cols", macro.cols);
    at_most("macro.columns_per_conversion", macro.columns_per_conversion, "macro.cols", macro.cols);
    if (macro.is_mac_array() && macro.cols % kMultiplierBits != 0) {
      fail({"macro.cols", "macro.kind"},
           fmt::format(
               "macro.cols is {}, but each multiplier of a mac-array takes {} columns; use a "
               "multiple of that",
               macro.cols, kMultiplierBits));
    }
    if (macro.rows % macro.structured_sparsity.kept != 0) {
      fail({"macro.structured_sparsity", "macro.rows"},
           fmt::format("macro.rows is {}, but must be a multiple of {} to skip the zeros of {}",
                       macro.rows, macro.structured_sparsity.kept,
                       macro.structured_sparsity.text()));
    }
    if (macro.input_encoding == InputEncoding::pulse_width && !macro.is_analog()) {
      fail({"macro.input_encoding", "macro.kind"},
           "macro.input_encoding is pulse-width, which only an analog macro can integrate; use "
           "bit-serial");
    }
    if (product({arch_.core.count, arch_.core.macros, macro.weight_sets, macro.rows, macro.cols,
                 macro.bits_per_cell}) > kLargestCapacity) {
      fail({"core.count", "core.macros", "macro.weight_sets", "macro.rows", "macro.cols"},
           "the macros hold more than 2^56 bits; use fewer or smaller ones");
    }
    check_sigma("macro.programming_error", macro.errors.programming, programming_error_of(macro));
    check_sigma("macro.read_noise", macro.errors.read, read_noise_of(macro));
    whole_or_parts(Cost::macro_cycle_energy, kMacroEnergyParts);
    whole_or_parts(Cost::macro_area, kMacroAreaParts);
  }

  void check_ddr() const {
    const DdrSpec& ddr = arch_.ddr;
    if (ddr.row_size.value() % ddr.burst.value() != 0) {
      fail({"ddr.row_size", "ddr.burst"},
           fmt::format("ddr.row_size is {} B; it must be a multiple of ddr.burst, {} B",
                       ddr.row_size.value(), ddr.burst.value()));
    }
    if (product({ddr.channels, ddr.bank_groups, ddr.banks_per_group, ddr.rows,
                 ddr.row_size.value()}) > kLargestCapacity) {
      fail({"ddr.rows", "ddr.row_size", "ddr.channels"},
           "the DDR holds more than 2^56 bytes; use fewer rows or channels");
    }
    if (ddr.bank_groups * ddr.banks_per_group > DdrSpec::kMostBanks) {
      fail({"ddr.banks_per_group", "ddr.bank_groups"},
           fmt::format("ddr.bank_groups times ddr.banks_per_group is {}; a channel can have at "
                       "most {} banks, so use more channels instead",
                       ddr.bank_groups * ddr.banks_per_group, DdrSpec::kMostBanks));
    }
    mapped(AddressField::channel, "channel", ddr.channels, "ddr.channels");
    mapped(AddressField::group, "group", ddr.bank_groups, "ddr.bank_groups");
    mapped(AddressField::bank, "bank", ddr.banks_per_group, "ddr.banks_per_group");
    mapped(AddressField::row, "row", ddr.rows, "ddr.rows");
    mapped(AddressField::column, "column", ddr.row_size.value() / ddr.burst.value(),
           "ddr.row_size");
  }

  /// Between two refreshes, all banks must be able to close, and one to open and serve a burst.
  void check_refresh() const {
    const DdrSpec& ddr = arch_.ddr;
    const DdrTiming& t = ddr.timing;
    const Count closing = std::max({t.ras, t.rtp, t.cwl + ddr.burst_cycles + t.wr}) + t.rp +
                          ddr.bank_groups * ddr.banks_per_group * std::max<Count>(t.ppd, 1);
    const Count spacing = std::max({t.faw, t.rrd_s, t.rrd_l, t.ccd_s, t.ccd_l, t.cl + t.rtrs,
                                    t.cwl + std::max(t.wtr_s, t.wtr_l)});
    const Count least = closing + t.refresh_time() + t.rcd + spacing + ddr.burst_cycles;
    if (t.refi >= least) return;
    std::vector<std::string_view> keys{"ddr.burst_cycles", "ddr.bank_groups",
                                       "ddr.banks_per_group"};
    for (const auto& [key, value] : stated_) {
      if (key.starts_with("ddr.timing.")) keys.emplace_back(key);
    }
    fail(keys, fmt::format("ddr.timing.refi is {}, which with these timings leaves no time for "
                           "data between refreshes; make it at least {}",
                           t.refi, least));
  }

 private:
  static double product(std::initializer_list<Count> factors) {
    double result = 1;
    for (const Count factor : factors) result *= static_cast<double>(factor);
    return result;
  }

  [[noreturn]] void fail(const std::vector<std::string_view>& keys,
                         const std::string& problem) const {
    const Stated* last = nullptr;
    for (const std::string_view key : keys) {
      const auto found = stated_.find(key);
      if (found == stated_.end()) continue;
      if (last == nullptr || found->second.layer > last->layer) last = &found->second;
    }
    throw InputError(last == nullptr ? arch_.name : last->node.place(), problem);
  }

  void at_most(std::string_view key, Count value, std::string_view limit_key, Count limit) const {
    if (value <= limit) return;
    fail({key, limit_key},
         fmt::format("{} is {}, more than {}; make it at most {}", key, value, limit_key, limit));
  }

  /// A sigma beside a model that is named and has no use for it is left, for sweeps over models.
  void check_sigma(const std::string& section, const RandomError& stated,
                   const RandomError& resolved) const {
    const std::string model = section + ".model";
    const std::string sigma = section + ".sigma";
    if (resolved.takes_sigma() && !resolved.sigma)
      fail({model, sigma}, fmt::format("{} needs {}, such as 0.02", model, sigma));
    if (stated.sigma && stated.model == ErrorModel::by_kind && !resolved.takes_sigma())
      fail({sigma, model},
           fmt::format(
               "{} has no effect on this kind's own model; set {} to independent or proportional",
               sigma, model));
  }

  void whole_or_parts(Cost whole, std::span<const Cost> parts) const {
    const auto is_free = [this](Cost part) {
      return !applies_to(cost_info(part).applies, arch_) || arch_.overrides[part] == 0.0;
    };
    if (std::ranges::all_of(parts, is_free)) {
      fail({cost_info(parts.front()).key},
           fmt::format("every part of {} is zero; at least one must cost something",
                       cost_info(whole).key));
    }
    for (const Cost part : parts) {
      if (!arch_.overrides[whole] || !arch_.overrides[part]) continue;
      const std::string_view whole_key = cost_info(whole).key;
      const std::string_view part_key = cost_info(part).key;
      fail({part_key, whole_key},
           fmt::format("{} is a part of {}, and both are set; set one to auto", part_key,
                       whole_key));
    }
  }

  void mapped(AddressField field, std::string_view name, Count values, std::string_view key) const {
    if (values == 1 || std::ranges::count(arch_.ddr.address_mapping, field) > 0) return;
    fail({"ddr.address_mapping", key},
         fmt::format("ddr.address_mapping lacks {}, which takes {} values; add it", name, values));
  }

  const Arch& arch_;
  const StatedSettings& stated_;
};

}  // namespace

int layer_of(const StatedSettings& stated, std::string_view key) {
  const auto found = stated.find(key);
  return found == stated.end() ? 0 : found->second.layer;
}

void for_each_leaf(const std::vector<Setting>& settings, const std::string& key,
                   const YamlNode& node, const LeafVisitor& visit) {
  if (node.is_scalar() || !is_section(settings, key)) {
    visit(key, node);
  } else if (!node.is_null()) {
    for (const auto& [name, value] : node.entries()) {
      for_each_leaf(settings, fmt::format("{}.{}", key, name), value, visit);
    }
  }
}

void check_consistency(const Arch& arch, const StatedSettings& stated) {
  const Checker checker(arch, stated);
  checker.check_macro();
  if (arch.ddr.is_port()) return;
  checker.check_ddr();
  checker.check_refresh();
}

}  // namespace cimsim
