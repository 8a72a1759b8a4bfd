#include "arch/file/amount.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "common/text.h"

namespace cimsim {
namespace {

/// Worth `times` / `per` base units. Both are exact, so a conversion rounds only once.
struct Unit {
  std::vector<std::string_view> names;  ///< the usual one first
  double times = 1;
  double per = 1;

  double to_base(double number) const { return number * times / per; }
};

struct DimensionInfo {
  std::vector<Unit> units;  ///< rising
  ReportUnit report;
  bool bare = false;
};

const std::vector<DimensionInfo>& dimensions() {
  static const std::vector<DimensionInfo> table{
      {{}, {"", "", 1}, true},
      {{{{"cycles", "cycle"}}}, {"cycles", "_cycles", 1}, true},
      {{{{"B", "bytes", "byte"}},
        {{"KiB", "KB", "kB", "kiB"}, 0x1p10},
        {{"MiB", "MB"}, 0x1p20},
        {{"GiB", "GB"}, 0x1p30},
        {{"TiB", "TB"}, 0x1p40}},
       {"B", "_bytes", 1}},
      {{{{"Hz", "hz"}},
        {{"kHz", "KHz", "khz"}, 1e3},
        {{"MHz", "Mhz", "MHZ", "mhz"}, 1e6},
        {{"GHz", "Ghz", "GHZ", "ghz"}, 1e9}},
       {"MHz", "_mhz", 1e-6}},
      {{{{"ps"}, 1, 1e12},
        {{"ns"}, 1, 1e9},
        {{"us", "µs", "μs"}, 1, 1e6},
        {{"ms"}, 1, 1e3},
        {{"s"}}},
       {"ns", "_ns", 1e9}},
      {{{{"aJ"}, 1, 1e18},
        {{"fJ"}, 1, 1e15},
        {{"pJ"}, 1, 1e12},
        {{"nJ"}, 1, 1e9},
        {{"uJ", "µJ", "μJ"}, 1, 1e6},
        {{"mJ"}, 1, 1e3},
        {{"J"}}},
       {"pJ", "_pj", 1e12}},
      {{{{"nW"}, 1, 1e9}, {{"uW", "µW", "μW"}, 1, 1e6}, {{"mW"}, 1, 1e3}, {{"W"}}},
       {"mW", "_mw", 1e3}},
      {{{{"um2", "µm2", "μm2", "um²", "µm²", "μm²"}, 1, 1e6}, {{"mm2", "mm²"}}},
       {"mm2", "_mm2", 1}},
      {{{{"mV"}, 1, 1e3}, {{"V", "v"}}}, {"V", "_v", 1}, true},
      {{{{"nm"}}}, {"nm", "_nm", 1}, true},
      {{{{"B/s"}}, {{"kB/s"}, 1e3}, {{"MB/s"}, 1e6}, {{"GB/s"}, 1e9}, {{"TB/s"}, 1e12}},
       {"GB/s", "_gb_per_s", 1e-9}},
      {{{{"C", "°C", "degC"}}}, {"C", "_c", 1}, true},
      {{{{"ohm", "Ohm", "ohms", "Ω"}}}, {"ohm", "_ohm", 1}, true},
      {{{{"s"}},
        {{"min"}, 60},
        {{"h", "hour", "hours"}, 3600},
        {{"d", "day", "days"}, 86400},
        {{"y", "year", "years"}, 365.25 * 86400}},
       {"s", "_s", 1}},
  };
  return table;
}

const DimensionInfo& info(Dimension dimension) {
  return dimensions()[static_cast<std::size_t>(dimension)];
}

std::string usual_units(Dimension dimension) {
  std::vector<std::string_view> names;
  for (const Unit& unit : info(dimension).units) names.push_back(unit.names.front());
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

ReportUnit report_unit(Dimension dimension) { return info(dimension).report; }

bool takes_bare_number(Dimension dimension) { return info(dimension).bare; }

std::vector<std::string_view> unit_names(Dimension dimension) {
  std::vector<std::string_view> names;
  for (const Unit& unit : info(dimension).units) {
    names.insert(names.end(), unit.names.begin(), unit.names.end());
  }
  return names;
}

std::string format_amount(double amount, Dimension dimension) {
  const std::vector<Unit>& units = info(dimension).units;
  if (units.empty()) return fmt::format("{}", amount);
  if (amount == 0) return fmt::format("0 {}", info(dimension).report.symbol);
  for (auto unit = units.rbegin(); unit != units.rend(); ++unit) {
    const double number = amount * unit->per / unit->times;
    const bool suits = dimension == Dimension::size
                           ? number == std::floor(number)
                           : number >= 1 || dimension == Dimension::voltage;
    if (!suits && unit + 1 != units.rend()) continue;
    const std::string digits = fmt::format("{:.15g}", number);
    if (unit->to_base(*parse_real(digits)) != amount) continue;
    return fmt::format("{} {}", digits, unit->names.front());
  }
  const auto base = std::ranges::find_if(units, [](const Unit& u) { return u.times == u.per; });
  return fmt::format("{} {}", amount, base->names.front());
}

double read_amount(const YamlNode& node, Dimension dimension) {
  const std::string_view text = trim(node.text());
  if (const auto number = parse_real(text)) {
    if (info(dimension).bare) return *number;
    node.fail(
        fmt::format("is {}, without a unit; add one of {}", excerpt(text), usual_units(dimension)));
  }
  for (const Unit& unit : info(dimension).units) {
    for (const std::string_view name : unit.names) {
      if (!text.ends_with(name)) continue;
      const auto number = parse_real(trim(text.substr(0, text.size() - name.size())));
      if (number) return unit.to_base(*number);
    }
  }
  node.fail(fmt::format("cannot be {}; write a number and a unit: {}", excerpt(text),
                        usual_units(dimension)));
}

std::optional<double> convert_unit(double number, std::string_view from, std::string_view to) {
  for (const DimensionInfo& dimension : dimensions()) {
    const auto named = [&dimension](std::string_view name) {
      return std::ranges::find_if(dimension.units, [name](const Unit& unit) {
        return std::ranges::count(unit.names, name) > 0;
      });
    };
    const auto source = named(from);
    const auto target = named(to);
    if (source == dimension.units.end() || target == dimension.units.end()) continue;
    return source->to_base(number) * target->per / target->times;
  }
  return std::nullopt;
}

}  // namespace cimsim
