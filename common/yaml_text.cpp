#include "common/yaml_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace cimsim::yaml_text {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// Whether the quoted scalar that opens at `start` ends before a line that must be the next key.
bool quote_is_closed(std::string_view text, std::size_t start) {
  const char quote = text[start];
  std::size_t line = kNowhere;
  std::size_t indent = 0;
  for (std::size_t i = start + 1; i < text.size(); ++i) {
    const bool escape = quote == '"' ? text[i] == '\\' : text.substr(i, 2) == "''";
    if (escape) {
      ++i;
    } else if (text[i] == quote) {
      return true;
    } else if (text[i] == '\n') {
      if (line == kNowhere) {
        line = text.rfind('\n', start) + 1;
        indent = text.find_first_not_of(' ', line) - line;
      }
      const std::size_t next = text.find_first_not_of(' ', i + 1);
      const bool outdented = next != kNowhere && text[next] != '\n' && next - i - 1 <= indent;
      if (outdented && line + indent != start) return false;
    }
  }
  return false;
}

/// The character that ends the comment or quoted text that `mark` opens; 0 inside a word.
char end_of_text(char previous, char mark) {
  if (std::string_view(" \t\n[{,:\"'").find(previous) == kNowhere) return 0;
  return mark == '#' ? '\n' : mark;
}

/// What is wrong with a line that was pasted or typed in a way that YAML does not allow.
const char* typing_fault(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  if (line.starts_with('\t')) return "this line is indented with a tab; YAML needs spaces";
  if (line.starts_with("\xC2\xA0") || line.find(":\xC2\xA0") != kNowhere) {
    return "this line has a no-break space; YAML needs plain spaces";
  }
  return line.starts_with("```") ? "this is a Markdown fence; remove the line" : nullptr;
}

}  // namespace

InputError too_deep(const std::string& source, Count line) {
  return {fmt::format("{}:{}", source, line),
          fmt::format("lists and maps nest deeper than the limit of {}", kDeepestNesting)};
}

InputError too_long(const std::string& source, Count line) {
  return {fmt::format("{}:{}", source, line),
          "this list or map exceeds the limit of one million items"};
}

void refuse_runaway_brackets(std::string_view text, const std::string& source) {
  constexpr std::size_t kRunaway = 10'000;
  struct Bracket {
    Count line = 0;
    std::size_t commas = 0;
  };
  std::vector<Bracket> open;
  Count line = 1;
  char skip_to = 0;
  char previous = '\n';
  for (const char c : text) {
    if (c == '\n') ++line;
    if (skip_to != 0) {
      if (c == skip_to || c == '\n') skip_to = 0;
    } else if (c == '"' || c == '\'' || c == '#') {
      skip_to = end_of_text(previous, c);
    } else if (c == '[' || c == '{') {
      open.push_back({line});
      if (open.size() > kRunaway) throw too_deep(source, line);
    } else if (!open.empty() && (c == ']' || c == '}')) {
      open.pop_back();
    } else if (!open.empty() && c == ',' && ++open.back().commas > kLongestList) {
      throw too_long(source, open.back().line);
    }
    previous = c;
  }
}

void refuse_runaway_dashes(std::string_view text, const std::string& source) {
  constexpr std::size_t kWidestIndent = 256;
  std::vector<std::size_t> dashes;  // of the list that is open at each indentation
  for (Count line = 1; !text.empty(); ++line) {
    const std::size_t indent = text.find_first_not_of(' ');
    if (text[indent] != '\n' && text[indent] != '#') {
      dashes.resize(std::min(indent, kWidestIndent) + 1);
      const bool is_item = indent < kWidestIndent && text.substr(indent).starts_with("- ");
      dashes.back() = is_item ? dashes.back() + 1 : 0;
      if (dashes.back() > kLongestList) throw too_long(source, line);
    }
    text.remove_prefix(text.find('\n') + 1);
  }
}

char unclosed_quote(std::string_view text, std::size_t start) {
  while (start < text.size() && (text[start] == '&' || text[start] == '!')) {
    start = text.find_first_not_of(" \t\n", text.find_first_of(" \t\n", start));
  }
  const bool quoted = start < text.size() && (text[start] == '"' || text[start] == '\'');
  return quoted && !quote_is_closed(text, start) ? text[start] : '\0';
}

InputError syntax_error(std::string_view text, const std::string& source, int line,
                        const std::string& reason) {
  for (int earlier = 1; earlier <= line && !text.empty(); ++earlier) {
    const std::size_t end = text.find('\n');
    if (const char* fault = typing_fault(text.substr(0, end))) {
      return {fmt::format("{}:{}", source, earlier), fault};
    }
    text.remove_prefix(end + 1);
  }
  return {fmt::format("{}:{}", source, line),
          fmt::format("this is not valid YAML ({}); check the indentation, brackets and quotes",
                      reason)};
}

}  // namespace cimsim::yaml_text
