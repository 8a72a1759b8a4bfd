#include "mapper/import/yaml/expression.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/arithmetic.h"
#include "common/text.h"

namespace cimsim {
namespace {

constexpr int kMaxNesting = 64;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Bytes beyond ASCII count as letters, so that names may be in any script.
bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// Recursive descent, with one method for each level of precedence.
class Parser {
 public:
  Parser(const YamlNode& node, const Params& params)
      : node_(&node), params_(&params), rest_(trim(node.text())) {}

  Count parse() {
    const Count value = disjunction();
    if (!rest_.empty()) fail("has an unexpected " + excerpt(rest_));
    return value;
  }

  [[noreturn]] void fail(const std::string& problem) const {
    node_->fail(fmt::format("is {}, which {}", excerpt(node_->text()), problem));
  }

 private:
  void skip(std::size_t length) { rest_ = trim(rest_.substr(length)); }

  std::string_view next_word() const {
    const auto* end =
        std::ranges::find_if(rest_, [](char c) { return !is_word_character(c) && c != '.'; });
    return {rest_.begin(), end};
  }

  bool take(std::string_view token) {
    if (!rest_.starts_with(token) || (is_word_character(token[0]) && next_word() != token))
      return false;
    skip(token.size());
    return true;
  }

  Count nested(Count (Parser::*level)()) {
    if (++depth_ > kMaxNesting) fail("exceeds the nesting limit of 64");
    const Count value = (this->*level)();
    --depth_;
    return value;
  }

  Count disjunction() {
    Count value = conjunction();
    while (take("or")) value = static_cast<Count>(conjunction() != 0 || value != 0);
    return value;
  }

  Count conjunction() {
    Count value = negation();
    while (take("and")) value = static_cast<Count>(negation() != 0 && value != 0);
    return value;
  }

  Count negation() {
    return take("not") ? static_cast<Count>(nested(&Parser::negation) == 0) : comparison();
  }

  Count comparison() {
    const Count left = sum();
    if (take("==")) return static_cast<Count>(left == sum());
    if (take("!=")) return static_cast<Count>(left != sum());
    if (take("<=")) return static_cast<Count>(left <= sum());
    if (take(">=")) return static_cast<Count>(left >= sum());
    if (take("<")) return static_cast<Count>(left < sum());
    if (take(">")) return static_cast<Count>(left > sum());
    return left;
  }

  Count sum() {
    Count value = product();
    while (true) {
      if (take("+")) {
        value = checked_add(value, product());
      } else if (take("-")) {
        value = checked_add(value, checked_mul(-1, product()));
      } else {
        return value;
      }
    }
  }

  /// The quotient, rounded down, and the remainder of a division by the next factor.
  std::pair<Count, Count> divide(Count value) {
    const Count divisor = factor();
    if (divisor < 1) fail(fmt::format("divides by {}; a divisor must be positive", divisor));
    const Count remainder = value % divisor;
    if (remainder < 0) return {value / divisor - 1, remainder + divisor};
    return {value / divisor, remainder};
  }

  Count product() {
    Count value = factor();
    while (true) {
      if (take("*")) {
        value = checked_mul(value, factor());
      } else if (take("//")) {
        value = divide(value).first;
      } else if (take("%")) {
        value = divide(value).second;
      } else if (take("/")) {
        const auto [quotient, remainder] = divide(value);
        if (remainder != 0) fail(fmt::format("does not divide {} exactly; // rounds down", value));
        value = quotient;
      } else {
        return value;
      }
    }
  }

  Count factor() {
    if (take("-")) return checked_mul(-1, nested(&Parser::factor));
    if (take("(")) {
      const Count value = nested(&Parser::disjunction);
      if (!take(")")) fail("lacks a closing parenthesis");
      return value;
    }
    const std::string_view word = next_word();
    skip(word.size());
    if (!is_parameter_name(word)) {
      const std::optional<Count> number = parse_integer(word);
      if (!number) fail("is not a whole number of 64 bits, nor arithmetic on such numbers");
      return *number;
    }
    if (const std::optional<Count> value = params_->find(word)) return *value;
    std::vector<std::string_view> names;
    for (const Params* scope = params_; scope != nullptr; scope = scope->outer) {
      for (const auto& [name, value] : scope->own) names.emplace_back(name);
    }
    fail(fmt::format("uses the unknown parameter {}; {}", excerpt(word),
                     names.empty() ? "give a whole number, or declare it under params"
                                   : suggestion(word, names)));
  }

  const YamlNode* node_;
  const Params* params_;
  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

std::optional<Count> Params::find(std::string_view name) const {
  if (const auto found = own.find(name); found != own.end()) return found->second;
  return outer == nullptr ? std::nullopt : outer->find(name);
}

bool is_parameter_name(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_word_character) &&
         name != "and" && name != "or" && name != "not";
}

Count evaluate_integer(const YamlNode& node, const Params& params) {
  if (!node.is_scalar() || parse_real(node.text())) return node.integer();
  Parser parser(node, params);
  try {
    return parser.parse();
  } catch (const OverflowError&) {
    parser.fail("exceeds 64 bits");
  }
}

bool evaluate_condition(const YamlNode& node, const Params& params) {
  const std::string word = lower_case(trim(node.text()));
  for (const auto* literal : {"true", "false", "yes", "no", "on", "off"}) {
    if (word == literal) return node.boolean();
  }
  return evaluate_integer(node, params) != 0;
}

}  // namespace cimsim
