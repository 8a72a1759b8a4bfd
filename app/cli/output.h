#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <set>

#include "app/cli/command.h"
#include "app/report/table.h"
#include "app/report/terminal.h"
#include "common/input_files.h"
#include "common/output_file.h"

namespace cimsim {

Option format_option();
/// 0 for table, 1 for csv, 2 for json.
std::size_t chosen_format(const Arguments& arguments);

/// --format, --table and --out. The first table is the default.
std::vector<Option> output_options(const std::vector<std::string_view>& tables);
/// --dram-trace, --timeline and --vcd.
std::vector<Option> trace_options();

/// The file that an option names for writing; `-` is standard output.
std::filesystem::path output_path(const YamlNode& option);
std::filesystem::path output_folder(const YamlNode& option);

/// Where a command's results go. Make it before the work, so that a wrong option or a read-only
/// folder is found at once. No file takes its place until all are written. An output that
/// would replace one of the command's inputs, or another output, is refused.
class Output {
 public:
  using MeansTheSame = std::function<bool(const std::filesystem::path&)>;

  Output(const Arguments& arguments, const std::vector<std::string_view>& tables,
         InputFiles inputs);

  bool has_folder() const { return folder_.has_value(); }
  /// Adds a file to the --out folder.
  void add_file(const std::string& name, std::string_view text);
  /// Likewise for a file that a later run can take as its input. If this run has done so, and the
  /// file `means_the_same` as the text, it stays as the user wrote it.
  void add_replay_file(const std::string& name, std::string_view text,
                       const MeansTheSame& means_the_same);
  /// Refuses now what `add_replay_file` would refuse after the run.
  void check_replay_file(const std::string& name, const MeansTheSame& means_the_same) const;
  /// The file that an option such as --vcd names; null if it was not given.
  std::ostream* open(const std::optional<YamlNode>& path);

  /// Writes every table to the folder, and the chosen one to standard output. A person who chose
  /// no other table gets the headline instead, if there is one.
  void deliver(const std::vector<Table>& tables, const std::string& headline = {});

 private:
  enum class Format { table, csv, json };

  struct Trace {
    std::string option;
    std::filesystem::path path;
  };

  void check(const std::filesystem::path& path, const std::string& option) const;
  OutputFile& create(const std::string& name);

  InputFiles inputs_;
  std::vector<Trace> traces_;
  std::set<std::string> written_;  ///< names in the folder
  Format format_;
  std::string table_;
  bool default_table_ = true;
  std::optional<std::filesystem::path> folder_;
  std::list<OutputFile> files_;
};

/// Makes a failure to write standard output an error with its reason, for as long as it lives.
class StandardOutput {
 public:
  StandardOutput();
  StandardOutput(const StandardOutput&) = delete;
  StandardOutput& operator=(const StandardOutput&) = delete;
  ~StandardOutput();

  /// Throws IoError if anything could not be written.
  void finish();

 private:
  std::streambuf* original_;
  WatchedBuffer watched_;
};

}  // namespace cimsim
