#pragma once

#include <span>

#include "mapper/graph/graph.h"

namespace cimsim {

/// A contraction as products of input vectors and matrices. Every figure is a row-major position in
/// an operand or in the result, or a term of one.
struct MatrixLayout {
  MatrixLayout(const Graph& graph, const Operator& op);

  /// All the vectors meet the matrix once for each use.
  struct Use {
    Count data = 0;
    Count output = 0;
  };
  /// One for each group of a conv, or for each batch of the stationary operand.
  struct Matrix {
    Count weights = 0;
    Count first_column = 0;  ///< on the result's axis of columns
    std::vector<Use> uses;
  };
  struct Row {
    Count weight = 0;
    Count data = 0;
    Count tap = 0;
  };
  struct Column {
    Count weight = 0;
    Count output = 0;
  };

  std::vector<Matrix> matrices;
  std::vector<Row> rows;
  std::vector<Column> columns;
  std::vector<Count> vector_outputs;
  Count taps = 1;
  std::vector<Count> tap_data;  ///< for each vector and tap; far below zero in the padding

  Count row_count() const { return std::ssize(rows); }
  Count column_count() const { return std::ssize(columns); }
  Count vector_count() const { return std::ssize(vector_outputs); }

  /// Some rows of some vectors, one vector after the other. `padded` has the padding's value and
  /// then the moving operand, so that no branch need tell them apart.
  template <class Element>
  void gather(const std::vector<Element>& padded, Use use, Interval vectors, Interval part,
              std::vector<Element>& gathered) const {
    gathered.resize(to_index(vectors.size() * part.size()));
    Element* next = gathered.data();
    const Element* source = padded.data();
    for (Count vector = vectors.begin; vector < vectors.end; ++vector) {
      const Count* starts = &tap_data[to_index(vector * taps)];
      for (const Row& row : std::span(rows).subspan(to_index(part.begin), to_index(part.size())))
        *next++ = source[std::max<Count>(starts[row.tap] + row.data + use.data + 1, 0)];
    }
  }

  /// For each of the moving operand's `elements`, in how many vectors it is.
  std::vector<Count> read_counts(Count elements) const;
};

}  // namespace cimsim
