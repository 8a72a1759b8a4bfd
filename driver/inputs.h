#pragma once

#include <memory>
#include <string>

#include "arch/cost/chip.h"
#include "driver/run_options.h"

namespace cimsim {

/// Options with their files read. Copies are cheap, and share the graph and the chip.
struct RunInputs {
  RunOptions options;
  std::shared_ptr<const Graph> graph;
  std::shared_ptr<const Chip> chip;
};

std::shared_ptr<const Graph> load_graph(const RunOptions& options);
std::shared_ptr<const Chip> load_chip(const RunOptions& options);
RunInputs load_inputs(const RunOptions& options);

/// One tiny operator on the default chip, for naming a table's columns without a run.
RunInputs blank_inputs();

/// A hash of the resolved inputs, the options and the version. Where the graph or the chip
/// could not be read, its name stands in.
std::string run_id(const RunInputs& inputs);

/// The names of a group's operators, joined by ';'.
std::string op_names(const Graph& graph, const std::vector<OpId>& ops);

std::string_view cimsim_version();

}  // namespace cimsim
