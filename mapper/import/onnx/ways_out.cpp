#include "mapper/import/onnx/ways_out.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "common/text.h"
#include "common/text_file.h"
#include "mapper/import/onnx/edits.h"
#include "mapper/import/onnx/nodes/translators.h"
#include "mapper/import/onnx/prepare.h"

namespace cimsim::onnx_import {
namespace {

/// Each trial imports the model again, and a refusal should still come at once.
constexpr std::size_t kMostNodesTried = 20'000;
constexpr int kMostCutsTried = 8;

using NameSet = std::unordered_set<std::string>;

bool is_printable(const std::string& name) {
  return valid_utf8(name) == name &&
         std::ranges::none_of(name, [](unsigned char c) { return c < ' '; });
}

std::string for_shell(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_./:,=@+-").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

bool makes_any(const Node& node, const NameSet& tensors) {
  return std::ranges::any_of(node.outputs,
                             [&](const auto& name) { return tensors.contains(name); });
}

void add_outputs(const Node& node, NameSet& tensors) {
  tensors.insert(node.outputs.begin(), node.outputs.end());
  tensors.erase("");
}

NameSet varying_tensors(const Body& graph) {
  NameSet varying;
  for (const Declaration& input : graph.inputs) varying.insert(input.name);
  for (const StoredTensor& tensor : graph.initializers) varying.erase(tensor.name);
  add_dependants(graph, varying);
  return varying;
}

bool may_have_macs(const Node& node) {
  const auto is_in_type = [&](const char* part) {
    return lower_case(node.type).find(part) != std::string::npos;
  };
  return std::ranges::any_of(
             std::array{"conv", "gemm", "matmul", "einsum", "attention", "lstm", "gru", "rnn"},
             is_in_type) ||
         is_one_of(node.type, {"If", "Scan", "Loop"});
}

struct Cut {
  std::vector<std::string> ends;
  Count lost_layers = 0;      ///< supported nodes after it that may have MACs
  std::optional<Count> macs;  ///< none if other options are needed first
};

/// The last results that do not depend on the `lost` tensors.
Cut cut_before(const Body& graph, NameSet lost) {
  Cut cut;
  NameSet wanted;
  for (const Declaration& output : graph.outputs) wanted.insert(output.name);
  for (const Node& node : graph.nodes) {
    const std::vector<std::string> read = tensors_read(node);
    const auto is_lost = [&](const std::string& name) { return lost.contains(name); };
    if (!makes_any(node, lost) && std::ranges::none_of(read, is_lost)) continue;
    add_outputs(node, lost);
    wanted.insert(read.begin(), read.end());
    if (may_have_macs(node) && (node.domain.empty() || find_translator(node) != nullptr))
      ++cut.lost_layers;
  }
  const NameSet varying = varying_tensors(graph);
  for (const Node& node : graph.nodes) {
    for (const std::string& name : node.outputs) {
      if (wanted.contains(name) && varying.contains(name) && !lost.contains(name))
        cut.ends.push_back(is_printable(name) ? name : node.name);
    }
  }
  return cut;
}

/// A trial may meet a refusal that the first one hid, and then the cut moves before that too.
std::optional<Cut> working_cut(const Model& model, NameSet refused, const Importer& import) {
  for (int trial = 0; trial < kMostCutsTried; ++trial) {
    Cut cut = cut_before(model.graph, refused);
    if (cut.ends.empty()) break;
    Model shorter = model;
    try {
      end_at(shorter.graph, cut.ends);
      sort_nodes(shorter.graph);
      const Graph kept = import(shorter);
      // A copy of an input is no network.
      if (kept.op_count() == 1 && kept.op(0).type == "identity") break;
      cut.macs = macs(kept);
      return cut;
    } catch (const RefusedNodes& error) {
      if (is_past_limit(error)) break;
      for (const std::size_t at : error.positions) add_outputs(shorter.graph.nodes[at], refused);
    } catch (const InputError&) {
      return cut;
    }
  }
  return std::nullopt;
}

/// The MACs of all other nodes, if the file declares the shapes of the refused ones' results.
std::optional<Count> macs_around(Model model, const NameSet& refused, const Cut& cut,
                                 const Importer& import) {
  Body& graph = model.graph;
  std::erase_if(graph.outputs, [&](const Declaration& x) { return refused.contains(x.name); });
  for (const std::string& end : cut.ends) graph.outputs.push_back({.name = end});
  const NameSet varying = varying_tensors(graph);
  for (const Node& node : graph.nodes) {
    if (!makes_any(node, refused)) continue;
    for (const std::string& name : node.inputs) {
      if (varying.contains(name)) graph.outputs.push_back({.name = name});
    }
  }
  std::erase_if(graph.nodes, [&](const Node& node) { return makes_any(node, refused); });
  for (const Declaration& declared : graph.intermediates) {
    if (refused.contains(declared.name)) graph.inputs.push_back(declared);
  }
  try {
    return macs(import(model));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// The longest standard type within a custom one's name, as Gelu is in "IntegerGELU".
std::optional<std::string> namesake_of(const Node& node) {
  // Shorter names, such as Or and Min, are parts of too many words.
  constexpr std::size_t kShortestPart = 4;
  std::optional<std::string> longest;
  const std::string custom = lower_case(node.type);
  for (const auto& [type, translator] : all_translators()) {
    const bool matches = type.size() < kShortestPart
                             ? custom == lower_case(type)
                             : custom.find(lower_case(type)) != std::string::npos;
    if (matches && type.size() > longest.value_or("").size()) longest = type;
  }
  return longest;
}

void guess_types(const Body& body, const NameSet& varying, bool by_name,
                 std::map<std::string, std::string>& guesses) {
  for (const Node& node : body.nodes) {
    bool has_graphs = false;
    for (const auto& [key, attribute] : node.attributes) {
      if (attribute.body) guess_types(*attribute.body, varying, by_name, guesses);
      has_graphs = has_graphs || attribute.body;
    }
    if (has_graphs || find_translator(node) != nullptr || guesses.contains(node.full_type()))
      continue;
    const auto varies = [&](const std::string& name) { return varying.contains(name); };
    const std::string plain = std::ranges::count_if(node.inputs, varies) > 1 ? "Sum" : "Identity";
    guesses[node.full_type()] = by_name ? namesake_of(node).value_or(plain) : plain;
  }
}

struct Renaming {
  std::string options;
  Count macs = 0;
};

std::optional<Renaming> working_renaming(const Model& model, const Importer& import) {
  for (const bool by_name : {true, false}) {
    std::map<std::string, std::string> guesses;
    guess_types(model.graph, varying_tensors(model.graph), by_name, guesses);
    if (guesses.empty()) break;
    Model renamed = model;
    try {
      read_operators_as(renamed, guesses);
      Renaming renaming{.macs = macs(import(renamed))};
      for (const auto& [type, known] : guesses)
        renaming.options += " --op-as " + for_shell(fmt::format("{}={}", type, known));
      return renaming;
    } catch (const InputError&) {
      continue;  // the next guess is plainer
    }
  }
  return std::nullopt;
}

std::string kept_share(const Cut& cut, std::optional<Count> total, bool refused_have_macs) {
  if (refused_have_macs && total <= cut.macs)
    return cut.macs
               ? fmt::format(
                     ", and keeps {} MACs, but none of those of the refused nodes or after them",
                     *cut.macs)
               : "";
  if (!cut.macs) return cut.lost_layers == 0 ? ", and keeps 100% of the MACs" : "";
  if (!total) {
    return fmt::format(", and keeps {} MACs, but not the {} later layers of unknown size",
                       *cut.macs, cut.lost_layers);
  }
  const double share =
      *total == 0 ? 1 : static_cast<double>(*cut.macs) / static_cast<double>(*total);
  // Rounded down, so that 100% means all.
  return fmt::format(", and keeps {:g}% of the MACs ({} of {})", std::floor(share * 1000) / 10,
                     *cut.macs, *total);
}

}  // namespace

std::string ways_out(const Model& model, const RefusedNodes& refusal, const Importer& import) {
  if (is_past_limit(refusal)) return "";
  std::string text;
  if (model.graph.nodes.size() <= kMostNodesTried) {
    NameSet refused;
    for (const std::size_t at : refusal.positions) add_outputs(model.graph.nodes[at], refused);
    const std::optional<Renaming> renaming = working_renaming(model, import);
    if (renaming) text = ";" + renaming->options + " imports it all, if that is near enough";
    if (const std::optional<Cut> cut = working_cut(model, refused, import)) {
      std::optional<Count> total =
          cut->lost_layers == 0 ? cut->macs : macs_around(model, refused, *cut, import);
      if (renaming) total = std::max(total.value_or(0), renaming->macs);
      const bool refused_have_macs = std::ranges::any_of(
          refusal.positions, [&](std::size_t at) { return may_have_macs(model.graph.nodes[at]); });
      std::string names;
      for (const std::string& end : cut->ends) names += (names.empty() ? "" : ",") + end;
      text += fmt::format("; --outputs {} ends the network earlier{}", for_shell(names),
                          kept_share(*cut, total, refused_have_macs));
    }
  }
  if (!text.empty() || !std::string_view(refusal.what()).starts_with("unsupported")) return text;
  return "; read them as supported ones with --op-as TYPE=KNOWN, or export the model without them";
}

}  // namespace cimsim::onnx_import
