#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "mapper/import/workload_options.h"
#include "mapper/import/yaml/expression.h"

namespace cimsim {

/// A workload file's parameters and blocks: what its list of operators expands to.
class Definitions {
 public:
  /// Checks the keys of every entry, also in blocks that are not used.
  Definitions(const YamlNode& document, const WorkloadOptions& options);

  const Params& params() const { return params_; }
  /// The block that an entry of `ops` calls, or null if it is an operator.
  const YamlNode* block_of(const YamlNode& entry) const;
  /// The parameters inside a block: the file's, and its own as the entry sets them.
  Params bind(const YamlNode& block, const YamlNode& entry, const Params& caller) const;

 private:
  void read_params(const YamlNode& document, const WorkloadOptions& options);
  void check_entry(const YamlNode& entry) const;

  Params params_;
  std::map<std::string, YamlNode> blocks_;
};

inline constexpr const char* kExpandsTooFar = "expands beyond the limit of one million operators";

/// The entry's `repeat`, or 1.
Count repetitions(const YamlNode& entry, const Params& params);

/// Calls `visit(suffix, params)` for each repetition of an entry whose `if` holds. The suffix is
/// such as ".2", or empty without `repeat`.
void for_each_instance(const YamlNode& entry, const Params& params,
                       const std::function<void(const std::string&, const Params&)>& visit);

}  // namespace cimsim
