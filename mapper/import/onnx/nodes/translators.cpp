#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

Translators merged_families() {
  Translators all;
  for (const auto family :
       {attention_translators, channels_last_translators, constant_translators,
        contraction_translators, einsum_translators, elementwise_translators, indexing_translators,
        norm_translators, quantised_translators, recurrent_translators, reduction_translators,
        requantising_translators, scatter_translators, selection_translators, sequence_translators,
        shaping_translators, window_translators}) {
    all.merge(family());
  }
  return all;
}

/// QONNX's operators have moved from domain to domain, and keep their meaning.
bool is_qonnx(const std::string& domain) {
  return domain == "onnx.brevitas" || domain.starts_with("qonnx.custom_op") ||
         domain.starts_with("finn.custom_op");
}

}  // namespace

const Translators& all_translators() {
  static const Translators kAll = merged_families();
  return kAll;
}

const Translator* find_translator(const Node& node) {
  const Translators& all = all_translators();
  const auto found = all.find(is_qonnx(node.domain) ? "qonnx." + node.type : node.full_type());
  return found == all.end() ? nullptr : &found->second;
}

Value* translate_as(const Call& call, const std::string& type, const Values& operands) {
  Node node = call.node();
  node.domain.clear();
  node.type = type;
  node.inputs.assign(operands.size(), "");
  for (std::size_t index = 0; index < operands.size(); ++index) {
    if (operands[index] == nullptr) continue;
    node.inputs[index] = node.name + " operand " + std::to_string(index + 1);
    call.scope().tensors[node.inputs[index]] = operands[index];
  }
  return all_translators().at(type).translate(Call(call.scope(), node));
}

}  // namespace cimsim::onnx_import
