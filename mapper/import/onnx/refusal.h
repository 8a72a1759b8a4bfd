#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/error.h"

namespace cimsim::onnx_import {

/// Some nodes of the main graph cannot be read. The rest of the model may be sound.
class RefusedNodes : public InputError {
 public:
  RefusedNodes(const std::string& message, std::vector<std::size_t> refused)
      : InputError(message), positions(std::move(refused)) {}

  std::vector<std::size_t> positions;  ///< in the graph's nodes
};

// What an error is about, whatever places have been put in front of it.

inline bool is_past_limit(const InputError& error) {
  return std::string_view(error.what()).find(" the limit of ") != std::string_view::npos;
}

inline bool is_unsupported(const InputError& error) {
  return std::string_view(error.what()).find(" not supported") != std::string_view::npos;
}

inline bool needs_fixed_input(const InputError& error) {
  return std::string_view(error.what()).find("--value") != std::string_view::npos;
}

}  // namespace cimsim::onnx_import
