#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/sparsity.h"
#include "mapper/graph/axis_map.h"

namespace cimsim {

using TensorId = int;
using OpId = int;
inline constexpr int kNone = -1;

enum class TensorRole {
  input,
  activation,
  state,      ///< lasts between inferences; read if it has no producer, else written
  weight,     ///< a contraction's constant matrix
  parameter,  ///< a bias or a norm's scale, stored at the chip's accumulator width
  constant,   ///< any other operand that does not depend on the inputs
};

enum class Layout { automatic, row_major, channels_last };

/// Marks a constant as the rows of `table` that `indices` select. It has the shape of the lookup's
/// result, so an embedding fetches those rows and no others.
struct Lookup {
  TensorId table = kNone;
  TensorId indices = kNone;
};

struct Tensor {
  std::string name;
  Shape shape;     ///< at least one axis
  Count bits = 8;  ///< of an element; a parameter's come from the chip instead
  TensorRole role = TensorRole::activation;
  Layout layout = Layout::automatic;
  OpId producer = kNone;
  std::vector<OpId> consumers;  ///< rising, each once
  bool is_output = false;
  std::optional<Lookup> lookup;
  std::vector<double> values;  ///< of a constant, if given: all, row-major, or one for all
  std::vector<double> steps;   ///< the scales with which its file quantised a constant, if any

  /// Of an expert's matrix: those of its layer that no token chose take room beside it.
  Count idle_copies = 0;
  double token_share = 1;  ///< of the tokens, those that use it
  Sparsity sparsity;       ///< of a weight, along each column of its matrix
  /// Of a transformed weight: the filters that it was made of, in `Graph::original`.
  TensorId transform_of = kNone;

  /// Of an element in DDR and SRAM. Sparse weights lie there as the kept ones and a mask of one bit
  /// for each, unless that is no shorter.
  Count stored_bits() const {
    return std::min(bits, ceil_div(bits * sparsity.kept, sparsity.among) + 1);
  }
  bool is_constant() const {
    return role == TensorRole::weight || role == TensorRole::parameter ||
           role == TensorRole::constant;
  }
};

enum class OpKind { contraction, elementwise, window, reduction, layout };

/// A contraction as matrices. Each group has `reduction` × `taps` rows, in that order of
/// significance, and its share of the column axis as columns. Output axes that the stationary
/// operand follows, other than the column axis, select a matrix; the rest count input vectors.
struct Contraction {
  int moving = 0;           ///< the input that supplies the vectors
  int stationary = 1;       ///< the input that macros hold
  int bias = kNone;         ///< the input with one parameter for each column
  int column_axis = kNone;  ///< of the output; none if the matrix has a single column
  Count groups = 1;
  Count reduction = 1;  ///< input channels of a group, or a matmul's K
  Count taps = 1;
  /// For each output axis, its positions × its taps; input positions in a transposed conv.
  /// Their product × `reduction` is the operator's MACs.
  Shape axis_work;
  /// The input with a scale for each `scale_rows` weights of a column. Only so many rows can be
  /// summed before they are scaled.
  int scales = kNone;
  Count scale_rows = 0;
  Sparsity sparsity;  ///< that of its weight
  /// Those of the operator that it stands for, if it is a rewrite.
  std::optional<Count> nominal_macs;

  friend bool operator==(const Contraction&, const Contraction&) = default;
};

/// How a layout operator's result is made of its inputs' elements.
struct View {
  enum class Kind { reshape, transpose, slice, concat };

  Kind kind = Kind::reshape;   ///< a reshape keeps the row-major order of the written shapes
  PerAxis<int> permutation;    ///< transpose: output axis i is input axis permutation[i]
  Region slice;                ///< slice: steps are positive
  int axis = 0;                ///< concat
  bool always_copies = false;  ///< the workload asks for a real copy
};

/// Which keys, on a tensor's last axis, each query on the axis before it may see.
struct KeyMask {
  Count past = 0;    ///< keys before that of the first query
  Count window = 0;  ///< the most that a query sees, with its own; zero for no limit

  /// What any of these queries sees. It may end beyond the last key.
  Interval seen_by(Interval queries) const {
    return {window == 0 ? 0 : std::max<Count>(past + queries.begin + 1 - window, 0),
            past + queries.end};
  }
  friend bool operator==(const KeyMask&, const KeyMask&) = default;
};

/// An operator that can take its rows in blocks, if the contraction after it makes up for that.
struct RunningRow {
  int axis = 0;
  Access access;  ///< of its input, for one block
};

using Attribute = std::variant<Count, double, std::string, std::vector<Count>, std::vector<double>>;
using Attributes = std::map<std::string, Attribute, std::less<>>;

struct Operator {
  std::string name;
  /// The type and its attributes, with defaults filled in. The mapper reads neither.
  std::string type;
  Attributes attributes;

  std::vector<TensorId> inputs;  ///< constants included
  TensorId output = kNone;

  OpKind kind = OpKind::elementwise;
  std::vector<Access> access;  ///< for each input
  /// Output axes that one step computes whole, as a softmax does its row. One for each axis.
  PerAxis<bool> whole_axes;
  /// The extent of the reduction that maps call kReduction; 1 if it cannot be split. A
  /// contraction splits `Contraction::reduction`, and a sum, mean or maximum one reduced axis.
  Count reduction_extent = 1;
  /// Vector-unit operations for each output element. A contraction's MACs are not among them.
  Count vector_operations = 0;
  /// If it has axes: outputs share their operations in blocks of this size, so a part of a block
  /// takes all of them.
  Shape shared_block;
  std::optional<Contraction> contraction;  ///< exactly for that kind
  std::optional<View> view;                ///< for a layout operator that can be a view

  /// Element-wise, with input 0 the data and all others parameters along this output axis; it
  /// scales and shifts, so it folds into the weights and bias of a contraction with these columns.
  /// Its last input is the shift.
  int folds_along = kNone;
  /// It wants its data with channels last, as convs and windows do.
  bool channels_last = false;
  /// Likewise, but its result is no image.
  bool reads_channels_last = false;
  std::optional<RunningRow> running;
  /// Element-wise; what it hides has no weight in a softmax.
  std::optional<KeyMask> mask;
};

/// A network. Operators are in a topological order, and each has one result that is used.
struct Graph {
  std::string name;
  std::vector<Tensor> tensors;
  std::vector<Operator> ops;
  std::vector<TensorId> inputs;   ///< with state that is read
  std::vector<TensorId> outputs;  ///< with state that is written
  Count batch = 1;
  Count activation_bits = 8;  ///< the workload's defaults, for reports
  Count weight_bits = 8;
  std::map<std::string, Count> params;  ///< of a YAML workload, as they were resolved
  std::vector<std::string> notes;       ///< what the reader assumed, for standard error
  std::vector<std::string> side_files;  ///< that belong to the file which it was read from
  /// The network as it was written, if convs have been rewritten. Results keep their names.
  std::shared_ptr<const Graph> original;
  /// It has convs whose method is `auto`, and is direct until a run has chosen for them.
  bool has_open_methods = false;

  const Graph& as_written() const { return original ? *original : *this; }
  const Tensor& tensor(TensorId id) const { return tensors[static_cast<std::size_t>(id)]; }
  const Operator& op(OpId id) const { return ops[static_cast<std::size_t>(id)]; }
  int op_count() const { return static_cast<int>(ops.size()); }
};

Count macs(const Operator& op);
Count macs(const Graph& graph);
/// Those of the network as it was written, by which TOPS are counted.
Count nominal_macs(const Operator& op);
Count nominal_macs(const Graph& graph);
/// Whether two contractions lay the same tensor out in the same way, as a repeated layer does.
bool uses_matrix_alike(const Operator& a, const Operator& b);
/// Elements of the constant matrices, each counted once.
Count weight_elements(const Graph& graph);
/// Those that the average token meets: of experts, only the ones that it is routed to.
Count active_weight_elements(const Graph& graph);

struct StateSizes {
  Bits read;
  Bits written;  ///< without what was there before
};
StateSizes state_sizes(const Graph& graph);

}  // namespace cimsim
