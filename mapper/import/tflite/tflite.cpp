#include "mapper/import/tflite/tflite.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "common/text.h"
#include "mapper/import/tflite/rewriter.h"

namespace cimsim::tflite {
namespace {

using onnx_import::Declaration;
using onnx_import::element_count;
using onnx_import::Model;

constexpr Count kOpset = 21;
constexpr Count kRealCode = 1;

const Rewrites& all_rewrites() {
  static const Rewrites kAll = [] {
    Rewrites all;
    for (const auto family :
         {arithmetic_rewrites, layer_rewrites, shaping_rewrites, slicing_rewrites})
      all.merge(family());
    return all;
  }();
  return kAll;
}

Declaration declaration_of(const FileTensor& tensor) {
  Declaration declared{.name = tensor.name,
                       .type_code = tensor.scales.empty() ? tensor.type_code : kRealCode};
  declared.axes.emplace(tensor.dims.size());
  for (std::size_t axis = 0; axis < tensor.dims.size(); ++axis) {
    if (tensor.signature[axis] >= 0) (*declared.axes)[axis].extent = tensor.dims[axis];
  }
  return declared;
}

class Conversion {
 public:
  Conversion(File file, std::size_t file_size, ConstantValues values)
      : file_(std::move(file)), values_(values), readable_(file_.tensors.size()) {
    // Narrow elements are packed, and converters store equal constants once.
    constexpr Count kSharedElements = Count{1} << 24;
    elements_left_ = kSharedElements + 2 * static_cast<Count>(file_size);
  }

  Model run() && {
    if (file_.signatures > 1)
      model_.notes.push_back(fmt::format(
          "the model has {} signatures, and only its first subgraph is read", file_.signatures));
    cut_off_detection();
    add_sources();
    for (const FileOperator& op : file_.operators) {
      try {
        if (!op.outputs.empty()) add_operator(op);
      } catch (const InputError& error) {
        throw InputError(
            fmt::format("operator {} ({})", excerpt(file_.tensors[op.outputs[0]].name), op.type),
            error.what());
      }
    }
    for (const Count output : file_.outputs)
      model_.graph.outputs.push_back(declaration_of(file_.tensors[output]));
    return std::move(model_);
  }

 private:
  /// This custom operator ends SSD and EfficientDet. Accelerators leave it to the host.
  void cut_off_detection() {
    const auto last =
        std::ranges::find(file_.operators, "TFLite_Detection_PostProcess", &FileOperator::type);
    if (last == file_.operators.end() || last->inputs.size() < 2 ||
        std::min(last->inputs[0], last->inputs[1]) < 0)
      return;
    const std::set<Count> results(last->outputs.begin(), last->outputs.end());
    std::erase_if(file_.outputs, [&](Count output) { return results.contains(output); });
    file_.outputs.insert(file_.outputs.end(), last->inputs.begin(), last->inputs.begin() + 2);
    model_.notes.push_back(
        last->type + " is left to the host, so the outputs are the boxes and scores that it reads");
  }

  /// The inputs, and as constants all that no operator computes.
  void add_sources() {
    for (const FileOperator& op : file_.operators) {
      for (const Count output : op.outputs) {
        const std::string& name = file_.tensors[output].name;
        if (!std::exchange(readable_[output], name).empty())
          throw InputError(fmt::format("tensor {} is computed twice", excerpt(name)));
      }
    }
    for (const Count index : file_.inputs) {
      const FileTensor& tensor = file_.tensors[index];
      if (!readable_[index].empty())
        throw InputError(
            fmt::format("input {} is listed twice, or computed", excerpt(tensor.name)));
      model_.graph.inputs.push_back(declaration_of(tensor));
      readable_[index] = NodeWriter(model_, short_name(tensor)).rounded(tensor.name, tensor);
      if (values_ == ConstantValues::all && !tensor.scales.empty()) {
        model_.notes.push_back(
            fmt::format("input {} takes real numbers, which are (integer - {}) x {:g}",
                        excerpt(tensor.name), tensor.zero_points[0], tensor.scales[0]));
      }
    }
    std::vector<std::string> empty;
    for (const FileOperator& op : file_.operators) {
      for (const Count index : op.inputs) {
        if (index >= 0 && readable_[index].empty())
          readable_[index] = add_constant(file_.tensors[index], empty);
      }
    }
    if (!empty.empty())
      model_.notes.push_back(
          "these tensors have no data in the file, and are taken as constants: " +
          first_few(empty));
  }

  std::string add_constant(const FileTensor& tensor, std::vector<std::string>& empty) {
    // A variable is state, which only a recurrent layer reads, and that makes its own.
    if (tensor.is_variable || !holds_numbers(tensor)) return tensor.name;
    const Count count = element_count(tensor.dims);
    if (tensor.data.empty() && !tensor.is_opaque && count > 0)
      empty.push_back(excerpt(tensor.name));
    const bool is_known =
        count <= onnx_import::most_known_elements(values_) && !tensor.data.empty();
    if (!is_known && count > 0 && values_ == ConstantValues::all) {
      throw InputError("tensor " + excerpt(tensor.name),
                       "its values are absent, sparse or scaled in blocks; convert the model with "
                       "dense weights");
    }
    if (is_known) elements_left_ -= count;
    if (elements_left_ < 0)
      throw InputError("the elements that its constants share exceed the limit of 2^24");
    model_.graph.initializers.push_back({tensor.name, tensor.dims, tensor.type_code,
                                         is_known ? elements_of(tensor) : std::vector<double>()});
    return NodeWriter(model_, short_name(tensor)).dequantised(tensor.name, tensor);
  }

  void add_operator(const FileOperator& op) {
    Rewriter rewriter(model_, file_, readable_, op);
    const auto rewrite = all_rewrites().find(op.type);
    Names results;
    try {
      results = rewrite == all_rewrites().end() ? add_unsupported(rewriter, "")
                                                : rewrite->second(rewriter);
    } catch (const Obstacle& obstacle) {
      results = add_unsupported(rewriter, obstacle.what());
    }
    if (results.size() != op.outputs.size())
      throw InputError(
          fmt::format("it has {} results, but must have {}", op.outputs.size(), results.size()));
    for (Count index = 0; index < std::ssize(results); ++index) {
      const FileTensor& tensor = rewriter.result(index);
      rewriter.node("Identity", {rewriter.rounded(results[index], tensor)});
      model_.graph.nodes.back().outputs = {tensor.name};
    }
  }

  /// The ONNX importer lists it with the others, and finds the options that get round it.
  Names add_unsupported(Rewriter& rewriter, const std::string& obstacle) {
    const FileOperator& op = rewriter.op();
    Names inputs(op.inputs.size());
    for (Count index = 0; index < std::ssize(inputs); ++index) {
      if (rewriter.has_input(index) && !rewriter.tensor(index).is_variable)
        inputs[index] = rewriter.input(index);
    }
    Names results = rewriter.nodes(op.type, std::move(inputs), {}, std::ssize(op.outputs));
    model_.graph.nodes.back().domain = "tflite";
    model_.graph.nodes.back().obstacle = obstacle;
    for (Count index = 0; index < std::ssize(results); ++index) {
      model_.graph.intermediates.push_back(declaration_of(rewriter.result(index)));
      model_.graph.intermediates.back().name = results[index];
    }
    return results;
  }

  File file_;
  ConstantValues values_;
  Count elements_left_ = 0;
  Names readable_;
  Model model_{.opset = kOpset};
};

}  // namespace

Model parse_model(std::string_view bytes, ConstantValues values) {
  return Conversion(read_file(bytes), bytes.size(), values).run();
}

}  // namespace cimsim::tflite
