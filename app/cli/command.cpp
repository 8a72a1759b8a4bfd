#include "app/cli/command.h"

#include "common/error.h"

namespace cimsim {

void Arguments::add(const std::string& name, const std::string& value) {
  values_[name].push_back(YamlNode::scalar(value, "", name));
}

std::optional<YamlNode> Arguments::find(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  return values_.at(name).front();
}

YamlNode Arguments::at(const std::string& name) const {
  if (!has(name)) throw InputError(name + " is missing; see --help");
  return values_.at(name).front();
}

std::vector<YamlNode> Arguments::all(const std::string& name) const {
  return has(name) ? values_.at(name) : std::vector<YamlNode>();
}

std::vector<Option> operator+(std::vector<Option> options, const std::vector<Option>& more) {
  options.insert(options.end(), more.begin(), more.end());
  return options;
}

}  // namespace cimsim
