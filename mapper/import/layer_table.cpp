#include "mapper/import/layer_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "common/arithmetic.h"
#include "common/text.h"
#include "mapper/graph/builder.h"
#include "mapper/import/neurosim_table.h"
#include "mapper/import/table_cells.h"

namespace cimsim {
namespace {

struct Field {
  std::string_view title;
  std::vector<std::string_view> spellings;  ///< as `key_of` gives them
};

const std::vector<Field>& conv_fields() {
  static const std::vector<Field> kFields{
      {"IFMAP Height", {"ifmapheight", "ifmaph", "inputheight"}},
      {"IFMAP Width", {"ifmapwidth", "ifmapw", "inputwidth"}},
      {"Filter Height", {"filterheight", "filterh", "filtheight"}},
      {"Filter Width", {"filterwidth", "filterw", "filtwidth"}},
      {"Channels", {"channels", "channel", "numchannels"}},
      {"Num Filter", {"numfilter", "numfilters", "filters"}},
      {"Strides", {"strides", "stride", "strideheight", "strideh"}},
  };
  return kFields;
}

const std::vector<Field>& gemm_fields() {
  static const std::vector<Field> kFields{{"M", {"m"}}, {"N", {"n"}}, {"K", {"k"}}};
  return kFields;
}

/// A heading's ASCII letters and digits, in lower case.
std::string key_of(std::string_view heading) {
  std::string key = lower_case(heading);
  std::erase_if(key,
                [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; });
  return key;
}

struct Header {
  CsvRow row;
  const std::vector<Field>* fields = nullptr;
  std::vector<std::size_t> columns;  ///< of each field
  std::optional<std::size_t> name_column;
  std::optional<std::size_t> width_stride_column;

  bool uses(std::size_t column) const {
    return column == name_column || column == width_stride_column ||
           std::ranges::find(columns, column) != columns.end();
  }
};

std::optional<std::size_t> find_column(const CsvRow& row,
                                       const std::vector<std::string_view>& keys) {
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    if (std::ranges::find(keys, key_of(row.cells[column])) != keys.end()) return column;
  }
  return std::nullopt;
}

std::optional<Header> read_header(const CsvRow& row, const std::vector<Field>& fields) {
  Header header{.row = row, .fields = &fields};
  std::size_t in_place = 0;
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const auto& spellings = fields[index].spellings;
    if (const auto column = find_column(row, spellings)) header.columns.push_back(*column);
    if (std::ranges::find(spellings, key_of(row.cell(index + 1))) != spellings.end()) ++in_place;
  }
  if (header.columns.size() < fields.size()) {
    // SCALE-Sim goes by position, so its own tables have slips in their headings.
    constexpr std::size_t kLeastInPlace = 5;
    if (in_place < kLeastInPlace || row.cells.size() <= fields.size()) return std::nullopt;
    header.columns.resize(fields.size());
    std::iota(header.columns.begin(), header.columns.end(), 1);
  }
  header.width_stride_column = find_column(row, {"stridewidth", "stridew"});
  header.name_column = find_column(row, {"layername", "layer", "name"});
  if (!header.name_column && !header.uses(0)) header.name_column = 0;
  return header;
}

Header find_header(CsvReader& rows, const std::string& source) {
  while (const std::optional<CsvRow> row = rows.next()) {
    if (auto header = read_header(*row, conv_fields())) return *header;
    if (auto header = read_header(*row, gemm_fields())) return *header;
  }
  throw InputError(
      source,
      "no row is a layer table's header; start with \"Layer, M, N, K\" or with \"Layer "
      "name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num "
      "Filter, Strides\", or give NeuroSim's eight numbers in each row, of which the seventh is 0 "
      "or 1");
}

/// A title, a comment, or the header again.
bool is_remark(const CsvRow& row, const Header& header) {
  return is_title_or_comment(row) || row.cells == header.row.cells;
}

/// A comment that is a whole layer may have been meant as one, with a name such as "#3".
bool is_hidden_layer(const CsvRow& row, const Header& header) {
  return row.cell(0).starts_with('#') &&
         std::ranges::all_of(header.columns, [&](std::size_t column) {
           return parse_integer(row.cell(column)).has_value();
         });
}

bool is_total(const CsvRow& row, const Header& header) {
  const std::string name = key_of(row.cell(header.name_column.value_or(0)));
  return name == "total" || name == "totals" || name == "grandtotal";
}

/// Counts before anything is built, which takes far longer.
void refuse_too_many(CsvReader rows, const Header& header) {
  Count layers = 0;
  while (const std::optional<CsvRow> row = rows.next()) {
    if (is_remark(*row, header) || is_total(*row, header)) continue;
    if (++layers > kMaxOperators) throw InputError(rows.place(*row), kTooManyOperators);
  }
}

/// One row, with its numbers in the order of the fields.
struct Layer {
  std::string name;
  std::string place;
  std::vector<Count> numbers;
};

Layer read_layer(const CsvRow& row, const Header& header, std::string place) {
  Layer layer{.place = std::move(place)};
  if (header.name_column) layer.name = row.cell(*header.name_column);
  std::ranges::replace(layer.name, '\n', ' ');
  if (layer.name.empty()) layer.name = fmt::format("line{}", row.line);
  for (std::size_t index = 0; index < header.columns.size(); ++index) {
    layer.numbers.push_back(
        read_size_cell(row, header.columns[index], (*header.fields)[index].title, layer.place));
  }
  layer.numbers.push_back(
      header.width_stride_column
          ? read_size_cell(row, *header.width_stride_column, "Stride Width", layer.place)
          : layer.numbers.back());
  return layer;
}

/// The last window may hang over the edge, because SCALE-Sim rounds the result's side up.
Count overhang(const Layer& layer, Count input, Count filter, Count stride) {
  if (filter > input) {
    throw InputError(layer.place,
                     fmt::format("the filter of {} is {} long, but its IFMAP only {}; include the "
                                 "padding in the IFMAP",
                                 excerpt(layer.name), filter, input));
  }
  return round_up(input - filter, stride) - (input - filter);
}

bool is_depthwise(const Layer& layer) { return layer.name.find("DP") != std::string::npos; }

OperatorSpec conv_spec(const Layer& layer) {
  const std::vector<Count>& n = layer.numbers;
  const Count groups = is_depthwise(layer) ? n[4] : 1;
  return {.type = "conv",
          .attributes = {{"out_channels", checked_mul(n[5], groups)},
                         {"groups", groups},
                         {"kernel", std::vector{n[2], n[3]}},
                         {"stride", std::vector{n[6], n[7]}},
                         {"pad", std::vector<Count>{0, 0, overhang(layer, n[0], n[2], n[6]),
                                                    overhang(layer, n[1], n[3], n[7])}}}};
}

void add_layer(GraphBuilder& builder, const Layer& layer, bool is_conv, Count batch) {
  const std::vector<Count>& n = layer.numbers;
  try {
    OperatorSpec spec =
        is_conv ? conv_spec(layer)
                : OperatorSpec{.type = "linear", .attributes = {{"out_features", n[1]}}};
    spec.name = layer.name;
    spec.place = layer.place;
    spec.inputs = {builder.add_input(
        {.name = layer.name + ".input",
         .shape = is_conv ? Shape{batch, n[4], n[0], n[1]} : Shape{batch, n[0], n[2]},
         .place = layer.place})};
    builder.mark_output(builder.add(std::move(spec)));
  } catch (const OverflowError& error) {
    throw InputError(layer.place, error.what());
  }
}

/// Remembers, by column, a note on each cell that is neither read nor a comment.
void note_unread_cells(const CsvRow& row, const Header& header, const std::string& place,
                       std::map<std::size_t, std::string>& notes) {
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    if (row.cells[column].starts_with('#')) return;
    if (header.uses(column) || row.cells[column].empty() || notes.contains(column)) continue;
    const std::string_view heading = header.row.cell(column);
    notes[column] = fmt::format("{}: column {}{} is not used", place, column + 1,
                                heading.empty() ? "" : ", " + excerpt(heading) + ",");
  }
}

}  // namespace

Graph read_layer_table(CsvReader rows, const std::string& source, const std::string& name,
                       const WorkloadOptions& options) {
  if (!options.params.empty() || !options.input_shapes.empty()) {
    throw InputError(source, "a layer table takes neither --param nor --input; edit its rows");
  }
  if (options.step) throw InputError(source, "a layer table is no decoder, since it has no cache");
  if (is_neurosim_table(rows)) return read_neurosim_table(std::move(rows), source, name, options);
  const Header header = find_header(rows, source);
  refuse_too_many(rows, header);
  GraphBuilder builder(name, options.activation_bits.value_or(8), options.weight_bits.value_or(8),
                       options.model);
  const Count batch = options.batch.value_or(1);
  builder.set_batch(batch);
  std::map<std::size_t, std::string> unread;
  std::vector<std::string> hidden;
  std::vector<std::string> depthwise;
  const bool is_conv = header.fields == &conv_fields();
  while (const std::optional<CsvRow> row = rows.next()) {
    if (is_hidden_layer(*row, header)) hidden.push_back(excerpt(row->cell(0)));
    if (is_remark(*row, header)) continue;
    if (is_total(*row, header)) {
      builder.add_note(rows.place(*row) + ": the row of totals is not a layer, and is left out");
      continue;
    }
    const Layer layer = read_layer(*row, header, rows.place(*row));
    add_layer(builder, layer, is_conv, batch);
    if (is_conv && is_depthwise(layer)) depthwise.push_back(excerpt(layer.name));
    note_unread_cells(*row, header, rows.place(*row), unread);
  }
  if (builder.graph().ops.empty()) throw InputError(source, "the table has a header but no layers");
  for (const auto& [column, note] : unread) builder.add_note(note);
  if (!depthwise.empty())
    builder.add_note(source +
                     ": a name with DP in it marks a depthwise layer: " + first_few(depthwise));
  if (!hidden.empty())
    builder.add_note(source + ": a row that starts with # is left out: " + first_few(hidden));
  return std::move(builder).finish(Unused::refuse);
}

}  // namespace cimsim
