#include "app/cli/output.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <iostream>

#include "app/report/terminal.h"
#include "common/error.h"

namespace cimsim {

Option format_option() {
  return {"--format", "FORMAT", "What standard output carries: table (the default), csv or json",
          Schema::choice({"table", "csv", "json"})};
}

std::size_t chosen_format(const Arguments& arguments) {
  const auto format = arguments.find("--format");
  return format ? format->choice(format_option().takes.schema.words()) : 0;
}

std::vector<Option> output_options(const std::vector<std::string_view>& tables) {
  std::string names = std::string(tables.front()) + " (the default)";
  for (std::size_t i = 1; i < tables.size(); ++i) names.append(", ").append(tables[i]);
  return {format_option(),
          {"--table", "TABLE", "Which table: " + names, Schema::choice(tables)},
          {"--out", "DIR", "Write every table into this folder, as CSV and JSON", Names::folder}};
}

Output::Output(const Arguments& arguments, const std::vector<std::string_view>& tables)
    : format_(static_cast<Format>(chosen_format(arguments))), table_(tables.front()) {
  if (const auto table = arguments.find("--table")) table_ = tables[table->choice(tables)];
  default_table_ = table_ == tables.front();
  if (const auto folder = arguments.find("--out")) {
    if (folder->text().empty()) folder->fail("is empty; name a folder");
    folder_ = folder->text();
    make_folder(*folder_);
    const OutputFile trial(*folder_ / "report.json");
  }
}

void Output::add_file(const std::string& name, std::string_view text) {
  files_.emplace_back(folder_.value() / name).stream() << text;
  files_.back().finish();
}

std::ostream* Output::open(const std::optional<YamlNode>& path) {
  if (!path) return nullptr;
  if (path->text().empty()) path->fail("is empty; name a file");
  return &files_.emplace_back(path->text()).stream();
}

void Output::deliver(const std::vector<Table>& tables, const std::string& headline) {
  if (folder_) {
    for (const Table& table : tables) {
      write_csv(files_.emplace_back(*folder_ / (table.name + ".csv")).stream(), table);
    }
    std::ostream& json = files_.emplace_back(*folder_ / "report.json").stream();
    write_json(json, tables);
    json << '\n';
  }
  for (OutputFile& file : files_) file.finish();
  for (OutputFile& file : files_) file.commit();
  for (const Table& table : tables) {
    if (table.name != table_) continue;
    if (format_ == Format::csv) {
      write_csv(std::cout, table);
    } else if (format_ == Format::json) {
      write_json(std::cout, table);
      std::cout << '\n';
    } else {
      std::cout << (default_table_ && !headline.empty() ? headline : terminal_table(table));
    }
  }
}

void tell(std::string_view kind, const std::vector<std::string>& messages) {
  for (const std::string& message : messages) {
    std::cerr << kind << ": " << printable(message) << '\n';
  }
}

StandardOutput::StandardOutput() : original_(std::cout.rdbuf()), watched_(*original_) {
  // A closed pipe or a file-size limit is then an error to report, not a sudden death.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A file that took the number of a closed standard stream would get that stream's text.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
  std::cout.rdbuf(&watched_);
}

StandardOutput::~StandardOutput() { std::cout.rdbuf(original_); }

void StandardOutput::finish() {
  if (std::cout.flush()) return;
  throw IoError(std::string("standard output cannot be written: ") +
                std::strerror(watched_.error_number()));
}

}  // namespace cimsim
