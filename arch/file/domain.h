#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arch/file/amount.h"
#include "common/yaml.h"

namespace cimsim {

/// A setting's value. A number is in its dimension's base unit; that of a choice is its index.
/// The words `auto` and `none` have no number.
struct Value {
  std::optional<double> number;
  std::vector<std::size_t> order;  ///< of a list of choices
  std::string text;
};

/// The values that a setting can take.
struct Domain {
  enum class Form { whole, real, choice, choice_list, flag, text };

  Form form = Form::real;
  Dimension dimension = Dimension::none;
  double least = 0;
  double most = 0;
  std::vector<std::string_view> choices;
  std::string_view word;  ///< also accepted in place of a number

  Domain or_word(std::string_view alternative) const;
  bool is_numeric() const { return form == Form::whole || form == Form::real; }

  /// Throws InputError unless the node holds such a value.
  Value read(const YamlNode& node) const;
  /// As YAML that reads back exactly.
  std::string write(const Value& value) const;
  /// In words, for the manual.
  std::string describe() const;
};

}  // namespace cimsim
