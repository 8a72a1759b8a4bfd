#include "arch/file/domain.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "common/text.h"

namespace cimsim {
namespace {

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
