#include "mapper/import/neurosim_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/text.h"
#include "mapper/graph/builder.h"
#include "mapper/import/table_cells.h"

namespace cimsim {
namespace {

/// A row becomes up to three operators: a flatten, a conv or linear layer, and a pool.
constexpr Count kMostNeuroSimRows = kMaxOperators / 4;
constexpr std::size_t kPoolColumn = 6;
/// Releases before 1.3 have no stride.
constexpr std::size_t kStrideColumn = 7;

using Sides = std::array<Count, 2>;

struct NeuroSimRow {
  Count line = 0;
  Sides input{};
  Count channels = 0;
  Sides kernel{};
  Count filters = 0;
  bool pools = false;
  Count stride = 1;
  bool states_stride = false;

  bool is_linear() const { return input == Sides{1, 1} && kernel == Sides{1, 1}; }
  /// Whether its input is a result of this size, as it is or flattened.
  bool takes(Sides sides, Count depth) const {
    if (input == sides && channels == depth) return true;
    return is_linear() && channels % depth == 0 && channels / depth % sides[0] == 0 &&
           channels / depth / sides[0] == sides[1];
  }
};

std::optional<bool> pool_flag(const CsvRow& row) {
  const std::optional<Count> flag = parse_integer(without_comment(row.cell(kPoolColumn)));
  return flag == 0 || flag == 1 ? std::optional(flag == 1) : std::nullopt;
}

/// A slip in a cell or two leaves it a layer, so that the error can name the cell.
bool looks_like_layer(const CsvRow& row) {
  constexpr std::ptrdiff_t kLeastNumbers = 4;
  const auto is_number = [](const std::string& cell) { return parse_real(cell).has_value(); };
  return pool_flag(row) && std::count_if(row.cells.begin(), row.cells.begin() + kPoolColumn,
                                         is_number) >= kLeastNumbers;
}

std::size_t width_of(const CsvRow& row) {
  const auto comment = std::ranges::find_if(
      row.cells, [](const std::string& cell) { return cell.find('#') != std::string::npos; });
  const bool has_number = comment != row.cells.end() && !comment->starts_with('#');
  return static_cast<std::size_t>(comment - row.cells.begin()) + (has_number ? 1 : 0);
}

NeuroSimRow read_neurosim_row(const CsvReader& rows, const CsvRow& row, std::size_t width) {
  const std::string place = rows.place(row);
  if (width_of(row) != width) {
    throw InputError(place, fmt::format("the row has {} cells, but the first has {}; give each "
                                        "layer the same columns",
                                        width_of(row), width));
  }
  const auto size = [&](std::size_t column, std::string_view title) {
    return read_size_cell(row, column, title, place);
  };
  if (!pool_flag(row)) {
    throw InputError(
        place, fmt::format("the pooling flag is {}; give 0 or 1", excerpt(row.cell(kPoolColumn))));
  }
  return {.line = row.line,
          .input = {size(0, "the input's height"), size(1, "the input's width")},
          .channels = size(2, "the input's depth"),
          .kernel = {size(3, "the kernel's height"), size(4, "the kernel's width")},
          .filters = size(5, "the number of kernels"),
          .pools = *pool_flag(row),
          .stride = width > kStrideColumn ? size(kStrideColumn, "the stride") : 1,
          .states_stride = width > kStrideColumn};
}

std::vector<NeuroSimRow> read_neurosim_rows(CsvReader& rows) {
  std::vector<NeuroSimRow> layers;
  std::size_t width = 0;
  while (const std::optional<CsvRow> row = rows.next()) {
    // A spreadsheet's error, such as #REF!, starts as a comment does.
    if (row->cell(0).starts_with('#') && looks_like_layer(*row))
      throw InputError(rows.place(*row),
                       excerpt(row->cell(0)) + " is no height; mend the row, or remove it");
    if (is_title_or_comment(*row)) continue;
    if (std::ssize(layers) == kMostNeuroSimRows)
      throw InputError(rows.place(*row), "the table exceeds the limit of 250,000 layers");
    if (layers.empty()) width = width_of(*row);
    layers.push_back(read_neurosim_row(rows, *row, width));
  }
  return layers;
}

Sides halved(Sides sides) {
  return {std::max<Count>(sides[0] / 2, 1), std::max<Count>(sides[1] / 2, 1)};
}

/// The table has no padding. A layer keeps its size, unless only an unpadded result fits the next.
bool is_unpadded(const NeuroSimRow& row, const NeuroSimRow& next) {
  if (row.kernel[0] > row.input[0] || row.kernel[1] > row.input[1]) return false;
  const auto fits = [&](Sides lost) {
    const Sides sides{ceil_div(row.input[0] - lost[0], row.stride),
                      ceil_div(row.input[1] - lost[1], row.stride)};
    return next.takes(row.pools ? halved(sides) : sides, row.filters);
  };
  const bool pools_globally = row.pools && next.takes({1, 1}, row.filters);
  return !fits({0, 0}) && !pools_globally && fits({row.kernel[0] - 1, row.kernel[1] - 1});
}

class NeuroSimChain {
 public:
  NeuroSimChain(std::string source, const std::string& name, const WorkloadOptions& options)
      : builder_(name, options.activation_bits.value_or(8), options.weight_bits.value_or(8),
                 options.model),
        source_(std::move(source)) {
    builder_.set_batch(options.batch.value_or(1));
  }

  /// `next` is null for the last row.
  void add(const NeuroSimRow& row, const NeuroSimRow* next) {
    name_ = fmt::format("layer{}", ++layers_);
    place_ = fmt::format("{}:{}", source_, row.line);
    has_strides_ = row.states_stride;
    connect(row);
    if (row.is_linear()) {
      if (builder_.tensor(last_).shape.rank() > 2) append(".flatten", "flatten", {});
      append("", "linear", {{"out_features", row.filters}});
      return;
    }
    const bool classifies = next == nullptr && row.kernel == row.input;
    const bool unpadded = classifies || (next != nullptr && is_unpadded(row, *next));
    if (unpadded) (classifies ? classifiers_ : unpadded_).push_back(std::to_string(row.line));
    if (builder_.tensor(last_).shape.rank() == 2)
      append(".reshape", "reshape", {{"shape", std::vector<Count>{0, row.channels, 1, 1}}});
    append("", "conv",
           {{"out_channels", row.filters},
            {"kernel", std::vector{row.kernel[0], row.kernel[1]}},
            {"stride", row.stride},
            {"pad", unpadded ? Attribute(Count{0}) : Attribute("same")}});
    if (row.pools) pool(row, next);
  }

  Graph finish() && {
    builder_.mark_output(last_);
    builder_.add_note(source_ +
                      ": read as NeuroSim's table, which has no padding and no pool sizes; convs "
                      "are padded to keep their size, and pools are 2x2");
    note_lines(unpadded_, "no padding, since only that fits the next row");
    note_lines(classifiers_, "no padding, since the last layer's kernel covers its input");
    if (!has_strides_) builder_.add_note(source_ + ": the table has no strides, so each is 1");
    note_lines(global_pools_, "the pool is global, since the next row takes one pixel");
    note_lines(detached_, "the input is not the result of the row before, so it is read from DDR");
    return std::move(builder_).finish(Unused::refuse);
  }

 private:
  Sides last_sides() const {
    const Shape& shape = builder_.tensor(last_).shape;
    return shape.rank() == 2 ? Sides{1, 1} : Sides{shape[2], shape[3]};
  }

  void append(const std::string& suffix, std::string type, Attributes attributes) {
    last_ = builder_.add({.name = name_ + suffix,
                          .type = std::move(type),
                          .inputs = {last_},
                          .attributes = std::move(attributes),
                          .place = place_});
  }

  void connect(const NeuroSimRow& row) {
    if (last_ != kNone) {
      if (row.takes(last_sides(), builder_.tensor(last_).shape[1])) return;
      builder_.mark_output(last_);
      detached_.push_back(std::to_string(row.line));
    }
    const Count batch = builder_.graph().batch;
    last_ = builder_.add_input(
        {.name = name_ + ".input",
         .shape = row.is_linear() ? Shape{batch, row.channels}
                                  : Shape{batch, row.channels, row.input[0], row.input[1]},
         .place = place_});
  }

  void pool(const NeuroSimRow& row, const NeuroSimRow* next) {
    const Sides sides = last_sides();
    if (next != nullptr && halved(sides) != Sides{1, 1} && next->takes({1, 1}, row.filters)) {
      global_pools_.push_back(std::to_string(row.line));
      append(".pool", "global_maxpool", {});
      return;
    }
    const std::vector window{std::min<Count>(sides[0], 2), std::min<Count>(sides[1], 2)};
    append(".pool", "maxpool", {{"kernel", window}, {"stride", window}});
  }

  void note_lines(const std::vector<std::string>& lines, std::string_view remark) {
    if (lines.empty()) return;
    builder_.add_note(fmt::format("{}: on line{} {}: {}", source_, lines.size() > 1 ? "s" : "",
                                  first_few(lines), remark));
  }

  GraphBuilder builder_;
  std::string source_;
  Count layers_ = 0;
  std::string name_;
  std::string place_;
  TensorId last_ = kNone;
  std::vector<std::string> unpadded_;
  std::vector<std::string> classifiers_;
  bool has_strides_ = true;
  std::vector<std::string> global_pools_;
  std::vector<std::string> detached_;
};

}  // namespace

bool is_neurosim_table(CsvReader rows) {
  std::optional<CsvRow> first = rows.next();
  while (first && is_title_or_comment(*first)) first = rows.next();
  return first && looks_like_layer(*first) && width_of(*first) >= kStrideColumn &&
         width_of(*first) <= kStrideColumn + 1;
}

Graph read_neurosim_table(CsvReader rows, const std::string& source, const std::string& name,
                          const WorkloadOptions& options) {
  const std::vector<NeuroSimRow> layers = read_neurosim_rows(rows);
  NeuroSimChain chain(source, name, options);
  for (std::size_t index = 0; index < layers.size(); ++index)
    chain.add(layers[index], index + 1 < layers.size() ? &layers[index + 1] : nullptr);
  return std::move(chain).finish();
}

}  // namespace cimsim
