#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/options/takes.h"
#include "common/yaml.h"

namespace cimsim {

struct Option {
  /// "--trace"; a name without dashes is an operand. Operands are a command's first options.
  std::string name;
  /// Stands for the value in the help; empty for a switch.
  std::string value_name;
  std::string help;
  Takes takes;
  bool repeatable = false;
  /// Such as "-o".
  std::string short_name;

  bool is_operand() const { return !name.starts_with('-'); }
};

/// What the user typed. Values are read like those of a YAML file, with the same errors.
class Arguments {
 public:
  void add(const std::string& name, const std::string& value);

  bool has(const std::string& name) const { return values_.contains(name); }
  std::optional<YamlNode> find(const std::string& name) const;
  /// Throws InputError if the option was not given.
  YamlNode at(const std::string& name) const;
  std::vector<YamlNode> all(const std::string& name) const;

 private:
  std::map<std::string, std::vector<YamlNode>> values_;
};

/// A sub-command. To add one, write its file and name it in commands.h.
struct Subcommand {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  /// Returns the exit status, or throws one of the errors of common/error.h.
  int (*run)(const Arguments& arguments);
};

std::vector<Option> operator+(std::vector<Option> options, const std::vector<Option>& more);

}  // namespace cimsim
