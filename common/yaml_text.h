#pragma once

#include <string>
#include <string_view>

#include "common/error.h"
#include "common/units.h"

// Checks on the text of a YAML file, for what yaml-cpp lets pass, explains badly or cannot afford.
// The text is UTF-8 and ends in "\n".

namespace cimsim::yaml_text {

inline constexpr std::size_t kDeepestNesting = 64;
inline constexpr std::size_t kLongestList = 1'000'000;

InputError too_deep(const std::string& source, Count line);
InputError too_long(const std::string& source, Count line);

/// yaml-cpp may scan to the end of a bracket before it reports anything inside, at 300 bytes for
/// each item. This count is rough, and refuses only what is certain to pass a limit.
void refuse_runaway_brackets(std::string_view text, const std::string& source);
/// Likewise for a list with an item on each line, whose first million would take seconds to parse.
void refuse_runaway_dashes(std::string_view text, const std::string& source);

/// The quote that the scalar at `start` opens and does not close before the next key, or 0.
char unclosed_quote(std::string_view text, std::size_t start);

/// The error for a file that yaml-cpp gave up at `line`, with the usual causes by name.
InputError syntax_error(std::string_view text, const std::string& source, int line,
                        const std::string& reason);

}  // namespace cimsim::yaml_text
