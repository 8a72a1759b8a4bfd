#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "common/yaml.h"

namespace cimsim {

/// The parameters of one scope, which hide those of the scope around it. That one must outlive it.
struct Params {
  std::map<std::string, Count, std::less<>> own;
  const Params* outer = nullptr;

  std::optional<Count> find(std::string_view name) const;
};

/// A whole number, or arithmetic on numbers and parameters: + - * / // %, comparisons, and, or,
/// not, and parentheses. `/` must divide exactly, and `//` rounds down.
Count evaluate_integer(const YamlNode& node, const Params& params);

/// True, false, or an expression that counts as true unless it is 0.
bool evaluate_condition(const YamlNode& node, const Params& params);

/// Whether expressions can refer to a parameter of this name.
bool is_parameter_name(std::string_view name);

}  // namespace cimsim
