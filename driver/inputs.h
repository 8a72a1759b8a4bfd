#pragma once

#include <memory>
#include <optional>
#include <string>

#include "arch/cost/chip.h"
#include "common/input_files.h"
#include "common/yaml.h"
#include "driver/run_options.h"

namespace cimsim {

class AccuracySubject;

/// A mapping file as it was when it was read.
struct LoadedMapping {
  std::filesystem::path path;
  YamlNode document;
};

/// Options with their files read. A run uses these and reads no file again, so that its id and its
/// figures belong to the same bytes. Copies are cheap, and share what was read.
struct RunInputs {
  RunOptions options;
  std::shared_ptr<const Graph> graph;
  std::shared_ptr<const Chip> chip;
  /// For `generate`, whose `graph` is one step of decoding.
  std::shared_ptr<const WorkloadSource> source;
  std::shared_ptr<const AccuracySubject> subject;  ///< for `accuracy`
  std::optional<LoadedMapping> mapping;
  InputFiles files;

  /// Each reads what `options` names, and adds to `files`.
  void read_graph();
  void read_chip();
  /// Does nothing if the options name no mapping, or the one that is already here.
  void read_mapping();
  /// Null unless the options name the mapping that is here.
  const YamlNode* mapping_document() const;
  /// What the readers of the network and of its data assumed.
  std::vector<std::string> notes() const;
};

RunInputs load_inputs(const RunOptions& options);

/// One tiny operator on the default chip, for naming a table's columns without a run.
RunInputs blank_inputs();

/// A hash of the resolved inputs, the options and the version. Where a file could not be
/// read, its name stands in.
std::string run_id(const RunInputs& inputs);

/// The names of a group's operators, joined by ';'.
std::string op_names(const Graph& graph, const std::vector<OpId>& ops);

std::string_view cimsim_version();

}  // namespace cimsim
