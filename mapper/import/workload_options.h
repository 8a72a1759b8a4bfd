#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "mapper/graph/rewrite_options.h"
#include "mapper/graph/specs.h"

namespace cimsim {

/// One run of a decoder, whatever its file calls these sizes.
struct DecoderStep {
  Count tokens = 1;
  Count past = 0;
  bool needs_logits = true;
};

/// Which of a file's constants keep their values. Time and traffic depend only on small ones.
/// With `all`, quantisers become operators, and a constant without values is an error.
enum class ConstantValues { small, all };

/// What the command line may change about a workload. A name that matches nothing is an error.
struct WorkloadOptions {
  std::optional<Count> batch;
  std::map<std::string, Count> params;
  std::map<std::string, Shape> input_shapes;
  std::optional<Count> activation_bits;
  std::optional<Count> weight_bits;
  bool keep_layout_ops = false;
  ModelSettings model;
  RewriteOptions rewrites;
  ConstantValues values = ConstantValues::small;
  std::optional<DecoderStep> step;
  std::set<std::string> named_operators;  ///< by a mapping file, so that no rewrite may remove them
  std::vector<std::string> outputs;       ///< tensors or nodes; none for the file's own outputs
  std::map<std::string, double> fixed_inputs;      ///< the values of scalar ones
  std::map<std::string, std::string> known_types;  ///< in place of each custom operator's
};

}  // namespace cimsim
