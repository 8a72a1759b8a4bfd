#include "app/cli/command_line.h"

#include <iostream>

#include "app/cli/commands.h"
#include "app/cli/completion.h"
#include "app/cli/parser.h"
#include "app/report/terminal.h"
#include "common/text.h"
#include "driver/inputs.h"

namespace cimsim {
namespace {

std::string general_help(const std::vector<Subcommand>& commands) {
  TextRows rows;
  for (const Subcommand& command : commands) rows.push_back({"  " + command.name, command.summary});
  return "cimsim maps a neural network onto a compute-in-memory accelerator and simulates it.\n\n"
         "Usage: cimsim [COMMAND] [OPTIONS]\n\n" +
         aligned(rows, "ll") + "\ncimsim COMMAND --help lists a command's options, and " +
         "cimsim --version names the release.\n\n";
}

std::string command_help(const Subcommand& command) {
  std::string usage = "Usage: cimsim " + command.name;
  TextRows rows;
  for (const Option& option : command.options) {
    std::string form = option.short_name.empty() ? "  " : "  " + option.short_name + ", ";
    form += option.name;
    (option.is_operand() ? usage : form) += " " + option.value_name;
    rows.push_back({form, option.help + (option.repeatable ? "; repeatable" : "")});
  }
  return usage + " [OPTIONS]\n" + command.summary + ".\n\n" + aligned(rows, "ll") +
         "\nExample: " + command.example + "\n";
}

const Subcommand& command_named(const std::vector<Subcommand>& commands, const std::string& name) {
  std::vector<std::string_view> names;
  for (const Subcommand& command : commands) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  throw InputError(excerpt(name) + " is not a command; " +
                   (name.find('.') == std::string::npos ? suggestion(name, names)
                                                        : "write --workload before a network"));
}

}  // namespace

int run_command_line(std::vector<std::string> words) {
  const std::vector<Subcommand> commands = subcommands();
  if (words.empty()) throw InputError("nothing to do; try --workload resnet50.yaml, or --help");
  if (words.front() == "--version") {
    std::cout << "cimsim " << cimsim_version() << '\n';
    return 0;
  }
  if (words.front() == "--complete") {
    std::cout << completions(commands, {words.begin() + 1, words.end()});
    return 0;
  }
  const bool named = !words.front().starts_with('-');
  const Subcommand& command = named ? command_named(commands, words.front()) : commands.front();
  if (named) words.erase(words.begin());
  if (const auto arguments = parse_arguments(command, std::move(words))) {
    return command.run(*arguments);
  }
  std::cout << (named ? "" : general_help(commands)) << command_help(command);
  return 0;
}

}  // namespace cimsim
