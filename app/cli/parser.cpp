#include "app/cli/parser.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "common/error.h"
#include "common/text.h"

namespace cimsim {
namespace {

[[noreturn]] void refuse(const Subcommand& command, const std::string& word) {
  std::vector<std::string_view> names;
  names.reserve(command.options.size());
  for (const Option& option : command.options) names.emplace_back(option.name);
  const auto nearest = nearest_name(word.substr(0, word.find('=')), names);
  throw InputError(excerpt(word) + " is not an option of cimsim " + command.name + "; " +
                   (nearest ? "did you mean " + *nearest + "?" : "see --help"));
}

const CLI::Option* declare(CLI::App& parser, const Option& option) {
  if (option.value_name.empty()) return parser.add_flag(option.name);
  const std::string alias = option.short_name.empty() ? "" : option.short_name + ",";
  CLI::Option* declared = parser.add_option(alias + option.name);
  return option.is_operand() ? declared : declared->take_all();
}

}  // namespace

std::optional<Arguments> parse_arguments(const Subcommand& command,
                                         std::vector<std::string> words) {
  CLI::App parser;
  parser.allow_extras();
  std::vector<const CLI::Option*> declared;
  declared.reserve(command.options.size());
  for (const Option& option : command.options) declared.push_back(declare(parser, option));
  std::ranges::reverse(words);
  try {
    parser.parse(words);
  } catch (const CLI::CallForHelp&) {
    return std::nullopt;
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string message = error.what();
    throw InputError(message.substr(0, message.find(':')) + " needs one value; see --help");
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see --help");
  }
  for (const std::string& word : parser.remaining()) {
    if (word != "--") refuse(command, word);
  }
  Arguments arguments;
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const Option& option = command.options[i];
    if (declared[i]->count() > 1 && !option.repeatable) {
      throw InputError(option.name + " is given twice; keep one");
    }
    for (const std::string& value : declared[i]->results()) arguments.add(option.name, value);
  }
  return arguments;
}

}  // namespace cimsim
