#include "app/cli/completion.h"

#include <algorithm>
#include <span>
#include <utility>

#include "app/options/option_table.h"
#include "app/sweep/key.h"
#include "app/sweep/sweep_keys.h"
#include "arch/file/hardware_schema.h"
#include "common/bundled.h"

namespace cimsim {
namespace {

/// The candidates for the text that has been typed of one word.
class Offer {
 public:
  explicit Offer(std::string_view typed) : typed_(typed) {}

  void add(std::string_view word, std::string_view help = {}) {
    if (!word.starts_with(typed_)) return;
    lines_.append(earlier_).append(word).append(help.empty() ? "" : "\t").append(help) += '\n';
  }

  void add_values(const Takes& takes) {
    for (const std::string_view word : takes.schema.words()) add(word);
    if (takes.names == Names::workload) add_files_and(Bundle::kWorkloads);
    if (takes.names == Names::chip) add_files_and(Bundle::kHardware);
    if (takes.names == Names::sweep) add_files_and(Bundle::kSweeps);
    if (takes.names == Names::file) from_shell_ = "files";
    if (takes.names == Names::folder) from_shell_ = "folders";
    if (takes.names == Names::setting) add_assignments(hardware_keys_near(typed_), false);
    if (takes.names == Names::varied_key) add_assignments(variable_keys(typed_), true);
    if (takes.names == Names::sweep_key) {
      pass_listed();
      for (const FileKey& key : variable_keys(typed_)) add(key.name, key.help);
    }
  }

  std::string text() const { return (earlier_.empty() ? from_shell_ : "words") + "\n" + lines_; }

 private:
  void add_files_and(Bundle bundle) {
    from_shell_ = "files";
    for (const std::string& name : bundled_names(bundle)) add(name);
  }

  void pass_listed() {
    earlier_ = typed_.substr(0, typed_.rfind(',') + 1);
    typed_.remove_prefix(earlier_.size());
  }

  void add_assignments(const std::vector<FileKey>& keys, bool takes_list) {
    const std::size_t equals = typed_.find('=');
    if (equals == std::string_view::npos) {
      for (const FileKey& key : keys) add(key.name + "=", key.help);
      return;
    }
    const auto key = std::ranges::find(keys, typed_.substr(0, equals), &FileKey::name);
    if (key == keys.end()) return;
    typed_.remove_prefix(equals + 1);
    if (takes_list) pass_listed();
    const auto option = std::ranges::find(run_option_table(), key->name, [](const RunOption& each) {
      return key_of_option(each.name);
    });
    add_values(option == run_option_table().end() ? Takes(key->takes) : option->takes);
  }

  std::string_view typed_;
  std::string_view earlier_;  ///< the finished items of a list, with their commas
  std::string from_shell_ = "words";
  std::string lines_;
};

const Option* option_named(const Subcommand& command, std::string_view word) {
  const auto found = std::ranges::find_if(command.options, [word](const Option& option) {
    return option.name == word || option.short_name == word;
  });
  return word.starts_with('-') && found != command.options.end() ? &*found : nullptr;
}

/// What the finished words leave open.
struct Position {
  /// The option whose value comes next.
  const Option* awaited = nullptr;
  std::size_t operands = 0;
};

Position position_after(const Subcommand& command, std::span<const std::string> words) {
  Position position;
  for (const std::string& word : words) {
    if (std::exchange(position.awaited, nullptr) != nullptr) continue;
    const Option* option = option_named(command, word);
    if (option != nullptr && !option->value_name.empty()) position.awaited = option;
    if (!word.starts_with('-')) ++position.operands;
  }
  return position;
}

Offer offer_within(const Subcommand& command, std::span<const std::string> words) {
  std::string_view typed = words.back();
  auto [awaited, operands] = position_after(command, words.first(words.size() - 1));
  if (const std::size_t equals = typed.find('='); awaited == nullptr && equals < typed.size()) {
    awaited = option_named(command, typed.substr(0, equals));
    if (awaited != nullptr) typed.remove_prefix(equals + 1);
  }
  if (awaited == nullptr && operands < command.options.size() &&
      command.options[operands].is_operand() && !typed.starts_with('-')) {
    awaited = &command.options[operands];
  }
  Offer offer(typed);
  if (awaited != nullptr) {
    offer.add_values(awaited->takes);
    return offer;
  }
  for (const Option& option : command.options) {
    if (!option.is_operand()) offer.add(option.name, option.help);
  }
  offer.add("--help", "List the options");
  return offer;
}

}  // namespace

std::string completions(const std::vector<Subcommand>& commands, std::vector<std::string> words) {
  if (words.empty()) words.emplace_back();
  if (words.front().starts_with('-')) {
    Offer offer = offer_within(commands.front(), words);
    if (words.size() == 1 && words.front().find('=') == std::string::npos) {
      offer.add("--version", "Name the release");
    }
    return offer.text();
  }
  Offer offer(words.back());
  for (const Subcommand& command : commands) {
    if (words.size() == 1) {
      offer.add(command.name, command.summary);
    } else if (command.name == words.front()) {
      offer = offer_within(command, std::span(words).subspan(1));
    }
  }
  return offer.text();
}

}  // namespace cimsim
