#include "mapper/import/yaml/expansion_limits.h"

#include <algorithm>

#include "mapper/graph/builder.h"

namespace cimsim {
namespace {

constexpr int kMaxBlockDepth = 64;
/// Entries that are skipped, and calls of blocks, take time too.
constexpr Count kMaxExpansionSteps = 4 * kMaxOperators;

class ExpansionCounter {
 public:
  explicit ExpansionCounter(const Definitions& definitions) : definitions_(&definitions) {}

  void add_list(const YamlNode& ops, const Params& params, int depth) {
    for (const YamlNode& entry : ops.items()) {
      const YamlNode* block = definitions_->block_of(entry);
      if (block != nullptr && depth == kMaxBlockDepth) {
        entry.fail("exceeds the limit of 64 nested blocks; does a block call itself?");
      }
      steps_ += repetitions(entry, params);
      check(entry);
      for_each_instance(entry, params, [&](const std::string& /*suffix*/, const Params& visible) {
        if (block == nullptr) {
          ++operators_;
        } else {
          add_call(*block, definitions_->bind(*block, entry, visible), depth + 1);
        }
        check(entry);
      });
    }
  }

 private:
  struct CallSize {
    decltype(Params::own) arguments;
    Count operators = 0;
    Count steps = 0;
  };

  void check(const YamlNode& entry) const {
    if (operators_ > kMaxOperators || steps_ > kMaxExpansionSteps) entry.fail(kExpandsTooFar);
  }

  /// A call like the block's last one has the same size.
  void add_call(const YamlNode& block, Params inside, int depth) {
    CallSize& last = last_calls_[{&block, depth}];
    if (last.steps > 0 && last.arguments == inside.own) {
      operators_ += last.operators;
      steps_ += last.steps;
      return;
    }
    const Count operators = operators_;
    const Count steps = steps_;
    add_list(block.at("ops"), inside, depth);
    last = {std::move(inside.own), operators_ - operators, steps_ - steps};
  }

  const Definitions* definitions_;
  std::map<std::pair<const YamlNode*, int>, CallSize> last_calls_;
  Count operators_ = 0;
  Count steps_ = 0;
};

}  // namespace

void check_expansion(const Definitions& definitions, const YamlNode& ops) {
  ExpansionCounter(definitions).add_list(ops, definitions.params(), 0);
}

void check_written_operators(std::string_view yaml, const std::string& source) {
  Count operators = 0;  // each has the key `type`
  for (Count number = 1; !yaml.empty(); ++number) {
    std::string_view line = yaml.substr(0, yaml.find('\n'));
    yaml.remove_prefix(std::min(line.size() + 1, yaml.size()));
    line = line.substr(0, line.starts_with('#') ? 0 : line.find(" #"));
    for (const std::string_view key : {" type:", "{type:", ",type:", "\"type\":"}) {
      for (auto at = line.find(key); at != std::string_view::npos; at = line.find(key, at + 1)) {
        ++operators;
      }
    }
    if (operators > kMaxOperators) {
      throw InputError(source + ":" + std::to_string(number), kTooManyOperators);
    }
  }
}

}  // namespace cimsim
