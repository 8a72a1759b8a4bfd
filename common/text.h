#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/units.h"

namespace cimsim {

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);
/// Without the spaces, no-break spaces, tabs and line ends around it.
std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);

/// A user's text for a one-line message: in quotes, control characters escaped, cut if long.
std::string excerpt(std::string_view text);

/// "a, b, c, d, e and 4 more"
std::string first_few(const std::vector<std::string>& items);

/// Reads 12, +12, 012 (twelve), 1_000, 0x10, 3.0 and 1e3. Nothing if the text is not exactly a
/// whole number of 64 bits.
std::optional<Count> parse_integer(std::string_view text);
/// A finite number, whatever the locale.
std::optional<double> parse_real(std::string_view text);

/// The name that `typed` is most likely a slip for, if any is close.
std::optional<std::string> nearest_name(std::string_view typed,
                                        const std::vector<std::string_view>& names);
/// The remedy for an unknown name: "did you mean rows?", or else "use one of a, b, c".
std::string suggestion(std::string_view typed, const std::vector<std::string_view>& names);
std::string suggestion_among(std::string_view typed, const std::vector<std::string>& names);

}  // namespace cimsim
