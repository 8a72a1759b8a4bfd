#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace cimsim {

// A page is one HTML file that opens offline. Its parts are pages/NAME.html and pages/NAME.js,
// with Chart.js and the shared pages/page*; the build embeds them all. Between these two calls,
// write one JSON value with json_text(): the scripts find it as `data`.
void begin_page(std::ostream& out, const std::string& name);
/// `scripts` are further files of pages/, which NAME.js uses.
void end_page(std::ostream& out, const std::string& name, std::vector<std::string> scripts = {});

/// The text of an embedded file, by its name. cmake/Embed.cmake writes the definition.
std::string_view embedded_file(std::string_view name);

}  // namespace cimsim
