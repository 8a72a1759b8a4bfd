#pragma once

#include <span>

#include "mapper/graph/graph.h"
#include "sim/reference/block.h"

// What operators compute. This code works from types, attributes and shapes, never from region
// functions, and reads exactly the elements that the arithmetic needs. It throws MissingElement
// where a block lacks one.

namespace cimsim {

/// The part `outputs` of the operator's result.
Block evaluate(const Graph& graph, const Operator& op, Operands operands, const Region& outputs);
inline Block evaluate(const Graph& graph, const Operator& op, Operands operands,
                      const Box& outputs) {
  return evaluate(graph, op, operands, to_region(outputs));
}

/// Whether the functions below apply: to a contraction, a global pool, and a reduction by sum,
/// mean, maximum or minimum. `evaluate` is then `empty_sums`, `accumulate` and `finish_sums`.
bool has_partial_sums(const Operator& op);

/// A contraction's rows within a group (input channel × taps + tap, or a matmul's K). Otherwise
/// the length of the outermost reduced axis longer than 1.
Count reduction_steps(const Graph& graph, const Operator& op);

/// The partial results of no steps: zeros, or infinities for a maximum or minimum.
Block empty_sums(const Graph& graph, const Operator& op, const Region& outputs);

/// Adds `steps` of the reduction to every element of `sums`. Reads no bias.
void accumulate(const Graph& graph, const Operator& op, Operands operands, Interval steps,
                Block& sums);

/// Two partial results of one output, from different steps, as one.
double combine(const Operator& op, double a, double b);
/// The same for every element of `part`, which `sums` holds.
void combine(const Operator& op, const Block& part, Block& sums);

/// Turns complete sums into results: adds the bias, or divides a mean. Reads only the bias.
void finish_sums(const Graph& graph, const Operator& op, Operands operands, Block& sums);

}  // namespace cimsim
