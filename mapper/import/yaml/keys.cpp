#include "mapper/import/yaml/keys.h"

#include "mapper/graph/builder.h"
#include "mapper/graph/operators/types.h"

namespace cimsim {
namespace {

Schema or_expression(const Schema& number) { return Schema::any_of({number, Schema::string()}); }
Schema positive() { return or_expression(Schema::whole(1)); }
Schema bits() { return or_expression(Schema::whole(1, kMaxElementBits)); }
Schema condition() { return or_expression(Schema::any_of({Schema::flag(), Schema::whole()})); }

Schema list_of(std::string_view definition) {
  return Schema::list_of(Schema::defined_as(definition));
}

Schema entries() { return list_of("entry").at_least(1); }

std::vector<FileKey> joined(std::vector<FileKey> keys, const std::vector<FileKey>& more) {
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

Schema attribute_schema(std::string_view name) {
  const AttributeKind kind = attribute_kind(name);
  if (kind == AttributeKind::flag) return condition();
  if (kind == AttributeKind::word) return Schema::string();
  return or_expression(kind == AttributeKind::real ? Schema::real() : Schema::whole()).or_list();
}

Schema has_type(const std::vector<std::string_view>& names) {
  return Schema::open_map_with({{"type", Schema::choice(names), "", true}});
}

/// Entries of one of these types take these attributes, and no others.
Schema attribute_rule(const std::vector<std::string_view>& types,
                      const std::vector<std::string_view>& attributes) {
  std::vector<FileKey> own;
  std::vector<std::string_view> allowed = key_names(entry_keys(true));
  for (const std::string_view name : attributes) {
    own.push_back({std::string(name), attribute_schema(name)});
    allowed.push_back(name);
  }
  const Schema map = own.empty() ? Schema::any_map() : Schema::open_map_with(own);
  return Schema::any_map()
      .with("if", has_type(types))
      .with("then", map.with("propertyNames", Schema::choice(allowed)));
}

/// For the types that a block can hide, or for the others.
Schema entry_schema(bool yields_to_blocks) {
  std::map<std::vector<std::string_view>, std::vector<std::string_view>> types_by_attributes;
  for (const OperatorType& type : writable_types()) {
    if (type.yields_to_blocks == yields_to_blocks)
      types_by_attributes[type.attributes].push_back(type.name);
  }
  std::vector<Schema> rules{
      yields_to_blocks ? Schema::open_map_with({{"type", Schema::defined_as("operator_type")}})
                       : Schema::open_map_with(entry_keys(true))};
  for (const auto& [attributes, types] : types_by_attributes) {
    rules.push_back(attribute_rule(types, attributes));
  }
  return Schema::all_of(rules);
}

std::vector<std::string_view> type_names() {
  std::vector<std::string_view> names;
  for (const OperatorType& type : writable_types()) names.push_back(type.name);
  return names;
}

}  // namespace

const std::vector<FileKey>& workload_keys() {
  static const std::vector<FileKey> keys{
      version_key(kWorkloadVersion),
      {"name", Schema::text(), "For reports; the file's name by default"},
      {"params", Schema::map_of(or_expression(Schema::whole())),
       "Whole numbers that `--param NAME=VALUE` can change. Each may use those before it"},
      {"batch", positive(),
       "Samples in one inference. By default the parameter `batch`, or else the first input's "
       "first axis, unless the network sums over it"},
      {"activation_bits", bits(),
       "The default width of results: 8. `--activation-bits` replaces it"},
      {"weight_bits", bits(), "The default width of weights: 8. `--weight-bits` replaces it"},
      {"weight_group", positive(),
       "The default `group` of linear layers and matmuls: none. `--weight-group` replaces it"},
      {"inputs", list_of("tensor").at_least(1), "Tensors that each inference reads", true},
      {"state", list_of("tensor"), "Tensors that an earlier inference left, such as a KV cache"},
      {"constants", list_of("constant"),
       "Tensors that do not depend on the inputs: shared weights, masks, position tables"},
      {"blocks", Schema::map_of(Schema::defined_as("block")), "Named lists of operators"},
      {"ops", entries(), "Operators and calls of blocks, each after those that it reads", true},
      {"outputs", Schema::text().or_list(), "Names of results; the last operator's by default"}};
  return keys;
}

const std::vector<FileKey>& block_keys() {
  static const std::vector<FileKey> keys{
      {"params", Schema::map_of(or_expression(Schema::any_of({Schema::whole(), Schema::empty()}))),
       "Defaults, or `required`. A call sets them as keys of its entry"},
      {"inputs", Schema::list_of(Schema::text()), "Names for the call's inputs; `[x]` by default"},
      {"state", list_of("tensor"), "State that each call has for itself"},
      {"constants", list_of("constant"), "Constants that each call has for itself"},
      {"ops", entries(), "As in the file", true},
      {"output", Schema::text(), "The call's result; the last entry's by default"}};
  return keys;
}

const std::vector<FileKey>& tensor_keys(bool is_constant) {
  static const std::vector<FileKey> keys{
      {"name", Schema::text(), "By which operators read it", true},
      {"shape", Schema::list_of(positive()).at_least(1).at_most(kMaxRank),
       "N, C, H, W or N, tokens, features, whatever the layout", true},
      {"bits", bits(), "The width of an element"},
      {"layout", Schema::choice(kLayoutNames),
       "`nchw` (or `row_major`) or `nhwc` (or `channels_last`)"}};
  static const std::vector<FileKey> of_constant =
      joined(keys, {{"values", or_expression(Schema::real()).or_list(),
                     "Of a constant, for `cimsim verify`: one for all elements, or all in "
                     "row-major order"}});
  return is_constant ? of_constant : keys;
}

const std::vector<FileKey>& entry_keys(bool is_operator) {
  static const std::vector<FileKey> keys{
      {"name", Schema::text(),
       "Names the operator and its result. Default: the type and the position, as `relu_4`"},
      {"type", Schema::any_of({Schema::defined_as("operator_type"), Schema::text()}),
       "An operator type, in any letter case, or a block", true},
      {"input", Schema::text().or_list(),
       "What it reads. Default: the entry before, or the first input"},
      {"inputs", Schema::text().or_list(), "The same as `input`, for a list"},
      {"repeat", positive(),
       "A chain of copies, `NAME.0`, `NAME.1` and so on. Each is the first input of the next, and "
       "`NAME` is the last"},
      {"index", Schema::string(),
       "The name of `repeat`'s counter, which starts at 0; `i` by default"},
      {"if", condition(),
       "Where this is false or 0, the entry is skipped and its name stands for its first input"},
      {"bits", bits(), "The width of the result, from 1 to 64. On a block: of those inside"},
      {"weight_bits", bits(), "Likewise, of the weights that the operator creates"}};
  static const std::vector<FileKey> of_operator = joined(
      keys, {{"layout", Schema::choice(kLayoutNames), "Of an operator's result, as for a tensor"},
             {"state", condition(),
              "If true, an operator's result is written to DDR for later inferences"}});
  return is_operator ? of_operator : keys;
}

std::string workload_schema() {
  // Only in a file without blocks can a schema tell a misspelt type from a block's name.
  const Schema has_blocks = Schema::open_map_with({{"blocks", Schema::any_map(), "", true}});
  return Schema::map_with(workload_keys())
      .with("if", has_blocks)
      .with("else", Schema::open_map_with({{"ops", Schema::list_of(entry_schema(true))}}))
      .document("cimsim workload file", {{"tensor", Schema::map_with(tensor_keys(false))},
                                         {"constant", Schema::map_with(tensor_keys(true))},
                                         {"block", Schema::map_with(block_keys())},
                                         {"operator_type", Schema::choice(type_names())},
                                         {"entry", entry_schema(false)}});
}

}  // namespace cimsim
