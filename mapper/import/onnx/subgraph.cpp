#include "mapper/import/onnx/subgraph.h"

#include <fmt/core.h>

#include "common/text.h"
#include "mapper/import/onnx/prepare.h"

namespace cimsim::onnx_import {

Named look_up(const Scope& scope, const std::string& name) {
  if (const auto found = scope.tensors.find(name); found != scope.tensors.end())
    return {found->second};
  if (const auto found = scope.sequences.find(name); found != scope.sequences.end())
    return {nullptr, found->second};
  throw InputError(excerpt(name) + " is no input, initializer or supported result");
}

void give_name(Scope& scope, const std::string& name, Named named) {
  if (named.tensor != nullptr) {
    scope.tensors[name] = named.tensor;
  } else {
    scope.tensors.erase(name);
    scope.sequences[name] = std::move(named.sequence);
  }
}

Subgraph::Subgraph(const Call& call, const std::string& attribute)
    : call_(&call), body_(call.get(attribute).body.get()) {
  if (body_ == nullptr) throw InputError("it has no " + attribute);
  const Scope& scope = call.scope();
  for (const std::string& name : tensors_defined(*body_)) {
    if (scope.tensors.contains(name) || scope.sequences.contains(name))
      hidden_.emplace_back(name, look_up(scope, name));
  }
}

Subgraph::~Subgraph() {
  for (auto& [name, named] : hidden_) give_name(call_->scope(), name, std::move(named));
  call_->draft().enter(&call_->node());
}

std::vector<Named> Subgraph::run(std::vector<Named> inputs) const {
  Scope& scope = call_->scope();
  if (inputs.size() > body_->inputs.size()) {
    throw InputError(fmt::format("its graph has {} inputs, but is given {}", body_->inputs.size(),
                                 inputs.size()));
  }
  for (std::size_t index = 0; index < inputs.size(); ++index)
    give_name(scope, body_->inputs[index].name, std::move(inputs[index]));
  scope.translate_nodes(scope, *body_);
  scope.draft.enter(&call_->node());
  std::vector<Named> outputs;
  outputs.reserve(body_->outputs.size());
  for (const Declaration& output : body_->outputs) outputs.push_back(look_up(scope, output.name));
  return outputs;
}

}  // namespace cimsim::onnx_import
