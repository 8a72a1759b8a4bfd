#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

Translators merged_families() {
  Translators all;
  for (const auto family :
       {attention_translators, constant_translators, contraction_translators, einsum_translators,
        elementwise_translators, indexing_translators, norm_translators, quantised_translators,
        recurrent_translators, reduction_translators, scatter_translators, shaping_translators,
        window_translators}) {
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

}  // namespace cimsim::onnx_import
