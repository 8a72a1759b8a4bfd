#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "mapper/graph/graph.h"
#include "mapper/graph/rewrite_options.h"

namespace cimsim {

/// The methods that replace a conv by two transforms and the products between them.
inline constexpr std::array kTransformMethods{ConvMethod::winograd, ConvMethod::winograd4,
                                              ConvMethod::fft};

using ConvMethods = std::map<OpId, ConvMethod>;

/// What the method needs and this conv lacks, as in "needs a stride of 1". Nothing if it fits.
std::optional<std::string> misfit(const Graph& graph, const Operator& conv, ConvMethod method);

/// The name of the operator that does the conv's multiplications. That of its input transform ends
/// in `_input` instead, and its output transform has the conv's own name.
std::string products_name(const Operator& conv, ConvMethod method);

/// The network with these convs rewritten. Each method must fit.
Graph with_methods(std::shared_ptr<const Graph> written, const ConvMethods& methods);

/// A network of this operator alone.
Graph lone_operator(const Graph& graph, OpId id);

}  // namespace cimsim
