#include "app/cli/output.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <iostream>

#include "app/cli/leftovers.h"
#include "app/report/table_json.h"
#include "common/error.h"
#include "common/text.h"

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

std::vector<Option> trace_options() {
  return {{"--dram-trace", "FILE", "Write every DDR transfer, as CSV", Names::file},
          {"--timeline", "FILE", "Write a Chrome trace, for Perfetto", Names::file},
          {"--vcd", "FILE", "Write waveforms", Names::file}};
}

std::filesystem::path output_path(const YamlNode& option) {
  if (option.text().empty()) option.fail("is empty; name a file");
  if (option.text() == "-") return "/dev/stdout";
  // Replacing the file that the shell has opened for a stream would drop that stream's text.
  for (const char* stream : {"/dev/stdout", "/dev/stderr"}) {
    std::error_code error;
    if (std::filesystem::is_regular_file(stream, error) && is_same_file(option.text(), stream)) {
      return stream;
    }
  }
  return option.text();
}

std::filesystem::path output_folder(const YamlNode& option) {
  if (option.text().empty()) option.fail("is empty; name a folder");
  if (option.text() == "-") option.fail("needs a folder; for standard output, use --format");
  return option.text();
}

Output::Output(const Arguments& arguments, const std::vector<std::string_view>& tables,
               InputFiles inputs)
    : inputs_(std::move(inputs)),
      format_(static_cast<Format>(chosen_format(arguments))),
      table_(tables.front()) {
  if (const auto table = arguments.find("--table")) table_ = tables[table->choice(tables)];
  default_table_ = table_ == tables.front();
  for (const Option& option : trace_options()) {
    if (!arguments.has(option.name)) continue;
    const std::filesystem::path path = output_path(arguments.at(option.name));
    check(path, option.name);
    traces_.push_back({option.name, path});
  }
  if (const auto folder = arguments.find("--out")) {
    folder_ = output_folder(*folder);
    for (const std::string_view table : tables) {
      check(*folder_ / (std::string(table) + ".csv"), "--out");
    }
    check(*folder_ / "report.json", "--out");
    make_folder(*folder_);
    const OutputFile trial(*folder_ / "report.json");
  }
}

void Output::check(const std::filesystem::path& path, const std::string& option) const {
  inputs_.protect_from(path, option);
  // Outputs to a device or a pipe cannot overwrite each other.
  if (std::error_code error; std::filesystem::is_other(path, error)) return;
  for (const Trace& trace : traces_) {
    if (!is_same_file(trace.path, path)) continue;
    throw InputError(fmt::format("{} and {} would both write {}; give each a file of its own",
                                 trace.option, option, excerpt(path.string())));
  }
}

OutputFile& Output::create(const std::string& name) {
  check(folder_.value() / name, "--out");
  written_.insert(name);
  return files_.emplace_back(*folder_ / name);
}

void Output::add_file(const std::string& name, std::string_view text) {
  OutputFile& file = create(name);
  file.stream() << text;
  file.finish();
}

void Output::check_replay_file(const std::string& name, const MeansTheSame& means_the_same) const {
  if (!folder_) return;
  const std::filesystem::path path = *folder_ / name;
  if (!inputs_.contains(path) || !means_the_same(path)) check(path, "--out");
}

void Output::add_replay_file(const std::string& name, std::string_view text,
                             const MeansTheSame& means_the_same) {
  const std::filesystem::path path = folder_.value() / name;
  if (!inputs_.contains(path) || !means_the_same(path)) add_file(name, text);
}

std::ostream* Output::open(const std::optional<YamlNode>& path) {
  return path ? &files_.emplace_back(output_path(*path)).stream() : nullptr;
}

void Output::deliver(const std::vector<Table>& tables, const std::string& headline) {
  if (folder_) {
    for (const Table& table : tables) {
      write_csv(create(table.name + ".csv").stream(), table);
    }
    std::ostream& json = create("report.json").stream();
    write_json(json, tables);
    json << '\n';
  }
  for (OutputFile& file : files_) file.finish();
  for (OutputFile& file : files_) file.commit();
  if (folder_) note_leftovers(*folder_, written_, inputs_);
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
