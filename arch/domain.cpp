#include "arch/domain.h"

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

const DimensionInfo& info(Dimension dimension) {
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
  };
  return table[static_cast<std::size_t>(dimension)];
}

std::string usual_units(Dimension dimension) {
  std::vector<std::string_view> names;
  for (const Unit& unit : info(dimension).units) names.push_back(unit.names.front());
  return fmt::format("{}", fmt::join(names, ", "));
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
  node.fail(fmt::format("cannot be {}; write a number and one of {}", excerpt(text),
                        usual_units(dimension)));
}

double read_number(const YamlNode& node, const Domain& domain) {
  const bool whole = domain.form == Domain::Form::whole;
  double number = 0;
  if (domain.dimension != Dimension::none) {
    number = read_amount(node, domain.dimension);
  } else {
    number = whole ? static_cast<double>(node.integer()) : node.real();
  }
  if (number < domain.least || number > domain.most) {
    node.fail(fmt::format("is {}; it must be from {}", excerpt(node.text()), domain.describe()));
  }
  if (whole && number != std::floor(number)) {
    node.fail(fmt::format("is {}; it must be a whole number of {}", excerpt(node.text()),
                          domain.dimension == Dimension::size ? "bytes" : "cycles"));
  }
  return number + 0.0;  // turns -0 into 0
}

/// A list, or on the command line names joined by commas or hyphens.
std::vector<YamlNode> list_items(const YamlNode& node) {
  if (!node.is_scalar()) return node.items();
  std::string text(trim(node.text()));
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  std::ranges::replace(text, '-', ',');
  std::vector<YamlNode> items;
  for (const std::string& name : split(text, ',')) {
    items.push_back(YamlNode::scalar(name, node.place(), node.key()));
  }
  return items;
}

std::vector<std::size_t> read_order(const YamlNode& node, const Domain& domain) {
  std::vector<std::size_t> order;
  for (const YamlNode& item : list_items(node)) {
    const std::size_t index = item.choice(domain.choices);
    if (std::ranges::count(order, index) > 0) {
      node.fail(fmt::format("names {} twice; name it once", domain.choices[index]));
    }
    order.push_back(index);
  }
  return order;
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

Domain Domain::or_word(std::string_view alternative) const {
  Domain wider = *this;
  wider.word = alternative;
  return wider;
}

Value Domain::read(const YamlNode& node) const {
  if (form == Form::choice) return {.number = static_cast<double>(node.choice(choices))};
  if (form == Form::choice_list) return {.order = read_order(node, *this)};
  if (form == Form::flag) return {.number = node.boolean() ? 1 : 0};
  if (form == Form::text) {
    if (trim(node.text()).empty()) node.fail("is empty; give it some text or leave it out");
    return {.text = node.text()};
  }
  if (!word.empty() && lower_case(trim(node.text())) == word) return {};
  return {.number = read_number(node, *this)};
}

std::string Domain::write(const Value& value) const {
  if (form == Form::choice) return std::string(choices[static_cast<std::size_t>(*value.number)]);
  if (form == Form::flag) return *value.number > 0 ? "true" : "false";
  if (form == Form::text) return yaml_quote(value.text);
  if (form == Form::choice_list) {
    std::vector<std::string_view> names;
    names.reserve(value.order.size());
    for (const std::size_t index : value.order) names.push_back(choices[index]);
    return fmt::format("[{}]", fmt::join(names, ", "));
  }
  // A count or a size holds the word as zero.
  if (!word.empty() && (!value.number || *value.number < least)) return std::string(word);
  return format_amount(*value.number, dimension);
}

std::string Domain::describe() const {
  if (form == Form::choice) return fmt::format("{}", fmt::join(choices, ", "));
  if (form == Form::choice_list) return fmt::format("a list of {}", fmt::join(choices, ", "));
  if (form == Form::flag) return "true, false";
  if (form == Form::text) return "text";
  const Dimension first = dimension == Dimension::cycles ? Dimension::none : dimension;
  return fmt::format("{} to {}{}{}", format_amount(least, first), format_amount(most, dimension),
                     word.empty() ? "" : ", or ", word);
}

}  // namespace cimsim
