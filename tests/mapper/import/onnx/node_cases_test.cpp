// ONNX's own test cases (Debian's libonnx-testdata), through the importer and the interpreter.

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <iostream>

#include "common/text_file.h"
#include "mapper/import/onnx/onnx.h"
#include "mapper/import/onnx/prepare.h"
#include "mapper/import/onnx/translate.h"
#include "sim/reference/interpreter.h"
#include "tests/support/catch.h"

namespace cimsim::onnx_import {
namespace {

namespace fs = std::filesystem;

struct NodeCase {
  Model model;
  std::vector<StoredTensor> inputs;
  std::vector<StoredTensor> outputs;
};

std::vector<StoredTensor> read_tensors(const fs::path& folder, const std::string& kind) {
  std::vector<StoredTensor> tensors;
  while (true) {
    const fs::path file =
        folder / "test_data_set_0" / fmt::format("{}_{}.pb", kind, tensors.size());
    if (!fs::exists(file)) return tensors;
    tensors.push_back(parse_tensor(read_bytes(file, kLargestTextFile)));
  }
}

NodeCase read_case(const fs::path& folder) {
  NodeCase test{parse_model(read_bytes(folder / "model.onnx", kLargestTextFile), folder),
                read_tensors(folder, "input"), read_tensors(folder, "output")};
  for (std::size_t index = 0; index < test.inputs.size(); ++index) {
    const Declaration& declared = test.model.graph.inputs.at(index);
    if (!declared.is_tensor) throw InputError("an input is a sequence");
    test.inputs[index].name = declared.name;
  }
  return test;
}

/// Unless it keeps all values, cimsim counts a quantiser's bits and does not reproduce its
/// rounding. It never does that of a range found at run time or of a cast to a narrow type, the
/// wrapping of small integers, or a dropout in training.
bool has_comparable_values(const NodeCase& test, ConstantValues values = ConstantValues::small) {
  const auto is_wide = [](const StoredTensor& tensor) {
    const ElementType type = ElementType::from_code(tensor.type_code);
    return type.kind == ElementType::Kind::boolean || type.bits >= 32;
  };
  for (const Node& node : test.model.graph.nodes) {
    const bool is_quantised = node.type.find("uantize") != std::string::npos ||
                              node.type.starts_with("QLinear") || node.type.ends_with("Integer");
    const bool finds_range = node.type.starts_with("Dynamic") || test.model.graph.nodes.size() > 1;
    if ((is_quantised && (values == ConstantValues::small || finds_range)) ||
        (node.type == "Dropout" && node.inputs.size() == 3)) {
      return false;
    }
  }
  const std::string& type = test.model.graph.nodes.back().type;
  return !is_one_of(type, {"Cast", "CastLike", "Add", "Sub", "Mul"}) ||
         (std::ranges::all_of(test.inputs, is_wide) && std::ranges::all_of(test.outputs, is_wide));
}

bool same_values(std::span<const double> found, const StoredTensor& wanted) {
  const double tolerance = ElementType::from_code(wanted.type_code).bits == 16 ? 1e-2 : 1e-3;
  return std::ranges::equal(found, wanted.values, [&](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b)) ||
           std::abs(a - b) <= tolerance * (std::abs(b) + 0.02);
  });
}

enum class Outcome { refused, wrong_shape, wrong_values, right_shape, right_values };

/// Which of a case's inputs stay inputs. The others become initializers.
enum class Varying { first, reals };

std::vector<Block> run(const Graph& graph, const NodeCase& test) {
  SourceValues sources(graph, 1);
  for (const TensorId id : graph.inputs) {
    const Tensor& input = graph.tensor(id);
    const auto given = std::ranges::find(test.inputs, input.name, &StoredTensor::name);
    // What no case gives is the zero state that a recurrent layer starts from.
    sources.give(id, given != test.inputs.end() ? given->values
                                                : std::vector<double>(elements(input.shape)));
  }
  return interpret(graph, sources);
}

bool suppresses(const NodeCase& test) {
  return test.model.graph.nodes[0].type == "NonMaxSuppression";
}

/// cimsim's result has room for the most boxes, and −1 in the places that are left.
Outcome check_kept_boxes(const Graph& graph, const NodeCase& test) {
  const Block result = run(graph, test).at(0);
  std::vector<double> kept(result.values().begin(), result.values().end());
  std::erase(kept, -1);
  return same_values(kept, test.outputs[0]) ? Outcome::right_values : Outcome::wrong_values;
}

Outcome check_imported(NodeCase test, Varying varying,
                       ConstantValues values = ConstantValues::small) {
  // An input's extent of 0 is read as a dynamic one, which is what exporters mean by it.
  if (test.inputs.empty() || contains(test.inputs[0].dims, 0)) return Outcome::refused;
  for (std::size_t index = 1; index < test.inputs.size(); ++index) {
    const bool is_real =
        ElementType::from_code(test.inputs[index].type_code).kind == ElementType::Kind::real;
    const bool is_setting = is_one_of(test.model.graph.nodes[0].type, {"Resize", "Upsample"}) ||
                            (suppresses(test) && index > 1);
    if (varying == Varying::reals && is_real && !is_setting) continue;
    test.model.graph.initializers.push_back(test.inputs[index]);
  }
  const Graph graph = import_onnx(test.model, "case", {.values = values});
  if (suppresses(test)) return check_kept_boxes(graph, test);
  for (std::size_t index = 0; index < graph.outputs.size(); ++index) {
    if (graph.tensor(graph.outputs[index]).shape != to_shape(test.outputs.at(index).dims)) {
      return Outcome::wrong_shape;
    }
  }
  const auto is_too_large = [](const StoredTensor& tensor) { return tensor.values.empty(); };
  if (!has_comparable_values(test, values) || is_too_large(test.inputs[0]) ||
      is_too_large(test.outputs[0])) {
    return Outcome::right_shape;
  }
  const std::vector<Block> results = run(graph, test);
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (!same_values(results[index].values(), test.outputs[index])) return Outcome::wrong_values;
  }
  return Outcome::right_values;
}

Outcome check_folded(NodeCase test) {
  if (suppresses(test)) return Outcome::refused;
  for (const StoredTensor& input : test.inputs) test.model.graph.initializers.push_back(input);
  sort_nodes(test.model.graph);
  refuse_unsupported(test.model.graph);
  Scope scope{.opset = test.model.opset};
  const Values results = translate(scope, test.model.graph);
  Outcome outcome = Outcome::right_values;
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (results[index]->dims != test.outputs.at(index).dims) return Outcome::wrong_shape;
    if (!results[index]->is_known() || !has_comparable_values(test)) {
      outcome = Outcome::right_shape;
    } else if (!same_values(results[index]->data, test.outputs[index])) {
      return Outcome::wrong_values;
    }
  }
  return outcome;
}

struct Tally {
  Count shapes = 0;  ///< with those whose values are right too
  Count values = 0;
  std::string wrong;
  std::string refusals;
};

/// Nothing where the cases are not installed.
std::optional<Tally> run_cases(const std::function<Outcome(const NodeCase&)>& check) {
  const char* chosen = std::getenv("CIMSIM_ONNX_TEST_DATA");
  const fs::path root = chosen != nullptr ? chosen : "/usr/share/libonnx-testdata/data";
  if (!fs::exists(root)) {
    std::cout << "SKIPPED: install libonnx-testdata, or set CIMSIM_ONNX_TEST_DATA\n";
    return std::nullopt;
  }
  Tally tally;
  for (const char* suite : {"node", "pytorch-converted", "pytorch-operator"}) {
    for (const fs::directory_entry& folder : fs::directory_iterator(root / suite)) {
      const std::string name = folder.path().filename().string();
      Outcome outcome = Outcome::refused;
      try {
        outcome = check(read_case(folder.path()));
      } catch (const InputError& error) {
        tally.refusals += fmt::format("{}: {}\n", name, error.what());
      } catch (const std::exception& error) {
        tally.wrong += fmt::format("{}: {}\n", name, error.what());
      }
      if (outcome == Outcome::wrong_shape) tally.wrong += name + ": wrong shape\n";
      if (outcome == Outcome::wrong_values) tally.wrong += name + ": wrong values\n";
      if (outcome >= Outcome::right_shape) ++tally.shapes;
      if (outcome == Outcome::right_values) ++tally.values;
    }
  }
  return tally;
}

/// The least counts are those that pass of ONNX 1.12's cases.
void expect(const std::optional<Tally>& tally, Count least_shapes, Count least_values) {
  if (!tally) return;
  INFO(tally->wrong);
  CHECK(tally->wrong.empty());
  CHECK(tally->values >= least_values);
  INFO(tally->refusals);
  CHECK(tally->shapes >= least_shapes);
}

TEST_CASE("ONNX's cases give their shapes and values with constant weights") {
  expect(run_cases([](const NodeCase& test) { return check_imported(test, Varying::first); }), 782,
         733);
}

TEST_CASE("ONNX's cases give their shapes and values with every real operand an input") {
  expect(run_cases([](const NodeCase& test) { return check_imported(test, Varying::reals); }), 777,
         728);
}

TEST_CASE("ONNX's cases of quantisers give their values too, where all values are kept") {
  const auto check = [](const NodeCase& test) {
    return check_imported(test, Varying::first, ConstantValues::all);
  };
  expect(run_cases(check), 782, 744);
}

TEST_CASE("ONNX's cases give their shapes and values when they are folded as constants") {
  expect(run_cases(check_folded), 835, 487);
}

}  // namespace
}  // namespace cimsim::onnx_import
