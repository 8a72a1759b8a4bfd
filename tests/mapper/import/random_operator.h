#pragma once

#include <optional>
#include <random>
#include <string>

#include "mapper/graph/graph.h"

namespace cimsim {

/// A graph of one operator of this type, with random shapes and attributes. Nothing if the draw
/// happens to be invalid.
std::optional<Graph> random_operator(const std::string& type, std::mt19937_64& random);

}  // namespace cimsim
