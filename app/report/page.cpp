#include "app/report/page.h"

#include <ostream>

namespace cimsim {

void begin_page(std::ostream& out, const std::string& name) {
  out << R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>cimsim )"
      << name << "</title>\n<style>\n"
      << embedded_file("page.css") << "</style>\n"
      << embedded_file(name + ".html") << R"(<script id="data" type="application/json">)";
}

void end_page(std::ostream& out, const std::string& name, std::vector<std::string> scripts) {
  scripts.insert(scripts.begin(), {"chart.min.js", "page.js", "page_wording.js", "page_tables.js",
                                   "page_charts.js", "page_export.js"});
  scripts.push_back(name + ".js");
  out << "</script>\n";
  for (const std::string& script : scripts) {
    out << "<script>\n" << embedded_file(script) << "\n</script>\n";
  }
  out << "</html>\n";
}

}  // namespace cimsim
