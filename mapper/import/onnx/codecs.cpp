#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "common/text.h"
#include "mapper/import/onnx/draft.h"
#include "mapper/import/onnx/edits.h"
#include "mapper/import/onnx/prepare.h"

namespace cimsim::onnx_import {
namespace {

constexpr Count kUsualImageSide = 224;
constexpr Count kByteCode = 2;

using Readers = std::unordered_map<std::string, std::vector<Node*>>;

bool is_decoder(const Node& node) { return is_one_of(node.type, {"DecodeImage", "ImageDecoder"}); }
bool is_encoder(const Node& node) { return node.type == "EncodeImage"; }

/// The nodes that read a tensor, or a renamed copy of it.
std::vector<Node*> real_readers(Readers& readers, const std::string& tensor) {
  std::vector<Node*> found;
  std::vector<Node*> pending = readers[tensor];
  while (!pending.empty()) {
    Node* node = pending.back();
    pending.pop_back();
    if (node->full_type() != "Identity" || node->inputs.size() != 1 || !node->attributes.empty()) {
      found.push_back(node);
    } else {
      pending.insert(pending.end(), readers[node->outputs[0]].begin(),
                     readers[node->outputs[0]].end());
    }
  }
  return found;
}

/// Height, width and channels, if --input gives them for the file's bytes or for the image.
std::optional<Dims> take_image_size(WorkloadOptions& options, const Node& decoder,
                                    const std::string& input, Count channels) {
  auto given = options.input_shapes.extract(input);
  if (!given) given = options.input_shapes.extract(decoder.outputs[0]);
  if (!given) return std::nullopt;
  Dims dims(given.mapped().begin(), given.mapped().end());
  if (dims.size() == 4 && dims[0] == 1) dims.erase(dims.begin());
  if (dims.size() == 2) dims.push_back(channels);
  if (dims.size() != 3 || dims[2] != channels) {
    throw InputError(fmt::format("--input {} is {}, but must be the decoded image: HEIGHTxWIDTHx{}",
                                 excerpt(given.key()), to_string(given.mapped()), channels));
  }
  return dims;
}

void cut_off_decoder(Model& model, Declaration& input, Node& decoder, WorkloadOptions& options) {
  const auto format = decoder.attributes.find("pixel_format");
  const bool is_grey = format != decoder.attributes.end() &&
                       format->second.texts == std::vector<std::string>{"Grayscale"};
  const Count channels = is_grey ? 1 : 3;
  const std::optional<Dims> given = take_image_size(options, decoder, input.name, channels);
  const Dims image = given.value_or(Dims{kUsualImageSide, kUsualImageSide, channels});
  model.notes.push_back(
      fmt::format("{} is left to the host, so input {} is the decoded image, {}{}",
                  describe(decoder), excerpt(input.name), describe(image),
                  given ? "" : "; that size is assumed, and --input sets it"));
  // A batch of one in front keeps the height from being taken for the batch.
  input = {.name = input.name, .type_code = kByteCode, .axes = std::vector<DeclaredAxis>{{1}}};
  for (const Count extent : image) input.axes->push_back({extent});
  decoder.domain.clear();
  decoder.type = "Squeeze";
  decoder.inputs.resize(1);
  decoder.attributes = {{"axes", {.integers = {0}}}};
}

}  // namespace

void cut_off_codecs(Model& model, WorkloadOptions& options) {
  std::vector<Node>& nodes = model.graph.nodes;
  if (std::ranges::none_of(nodes, is_decoder) && std::ranges::none_of(nodes, is_encoder)) return;
  Readers readers;
  for (Node& node : nodes) {
    for (const std::string& name : tensors_read(node)) readers[name].push_back(&node);
  }
  for (Declaration& input : model.graph.inputs) {
    const std::vector<Node*> found = real_readers(readers, input.name);
    if (found.size() == 1 && is_decoder(*found[0]))
      cut_off_decoder(model, input, *found[0], options);
  }
  for (Node& node : nodes) {
    if (!is_encoder(node) || !real_readers(readers, node.outputs[0]).empty()) continue;
    model.notes.push_back(describe(node) +
                          " is left to the host, so the output is the image itself");
    node.domain.clear();
    node.type = "Identity";
  }
}

}  // namespace cimsim::onnx_import
