#pragma once

#include "arch/spec/actions.h"
#include "arch/spec/arch.h"

namespace cimsim {

/// The part of one macro that a block of weights occupies.
struct BlockUse {
  Count rows = 0;
  Count outputs = 0;  ///< weight columns, each some cells wide
  Count weights = 0;  ///< rows × outputs, or fewer where small matrices lie along a diagonal
  Count activation_bits = 8;
  Count weight_bits = 8;
  Count scale_rows = 0;      ///< the most that share a scale, and so a sum; zero if all do
  Count inputs_per_row = 1;  ///< more where selectors skip zeros
};

/// An in-memory macro that skips zeros has a selector for so many bits of a row.
inline constexpr Count kBitsPerSelector = 4;

/// How many rows of such a matrix one row of cells stands for: 1 unless the macro skips its zeros.
Count rows_per_cell_row(const MacroSpec& macro, Sparsity weights, Count weight_bits);

Count columns_per_weight(const MacroSpec& macro, Count weight_bits);

/// The largest block; it has no outputs if a weight is wider than the macro.
BlockUse full_block(const MacroSpec& macro, Count activation_bits, Count weight_bits);

/// What one input vector makes the macro do.
MacroActions vector_actions(const MacroSpec& macro, const BlockUse& block);

/// For one input vector: the rounds in which shared ADCs convert, and the input steps that they
/// serve. The other steps are only integrated.
struct Converting {
  Count rounds = 0;
  Count steps = 0;
};
Converting converting_cycles(const MacroSpec& macro, const BlockUse& block);

/// The bits that tell apart every sum which can reach one ADC or leave one adder tree.
Count lossless_bits(const MacroSpec& macro);

}  // namespace cimsim
