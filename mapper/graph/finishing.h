#pragma once

#include <vector>

#include "mapper/graph/graph.h"

// The passes with which a builder finishes a graph.

namespace cimsim {

/// For each tensor, whether an output depends on it.
std::vector<bool> used_tensors(const Graph& graph);

/// Numbers inputs first and other tensors by their first use, removes the rest, and lists state
/// last. A network then gets the same addresses, and so the same timing, however its file was
/// written.
void renumber(Graph& graph);

/// Turns concat(a, b, c) into concat(concat(a, b), c) where the inner one exists, so that every
/// part has one place to be written to.
void nest_concats(Graph& graph);

void link_consumers(Graph& graph);

}  // namespace cimsim
