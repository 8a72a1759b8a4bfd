#include "app/sweep/layout.h"

#include <algorithm>

#include "app/sweep/point_commands.h"
#include "arch/file/hardware_schema.h"

namespace cimsim {
namespace {

// A setting such as macro.adc_count takes both numbers and a word.
void describe_values(const Axis& axis, Count checked, Column& column) {
  for (Count index = 0; index < checked && !column.has_numbers; ++index) {
    column.has_numbers = !std::holds_alternative<std::string>(axis.cell(index).value);
  }
  for (const FileKey& key : hardware_keys_near(axis.key().name())) {
    if (key.name == axis.key().name()) column.words = key.takes.words();
  }
}

}  // namespace

SweepLayout::SweepLayout(const Space& space)
    : space_(space), sample_(blank_summary(space.command())) {
  for (std::size_t i = 0; i < space.axes().size(); ++i) {
    const Axis& axis = space.axes()[i];
    auto [name, value] = axis.cell(axis.size() - 1);
    const bool taken = std::ranges::count(sample_.columns, name, &Column::name) > 0;
    if (taken && axis.key().is_hardware_setting()) name += "_setting";
    varied_columns_.push_back(name);
    if (taken && !axis.key().is_hardware_setting()) continue;
    shown_axes_.push_back(i);
    sample_.add(name, value, "");
    describe_values(axis, space.checked_values(axis), sample_.columns.back());
  }
}

std::vector<Column> SweepLayout::columns() const {
  std::vector<Column> columns = sample_.columns;
  for (const Column& column : verdict_cells(0, "", false, false).columns) columns.push_back(column);
  return columns;
}

std::vector<Value> SweepLayout::values(Count point, const Record& record) const {
  std::vector<Value> values = record.summary;
  const std::vector<Count> coordinates = space_.coordinates(point);
  for (const std::size_t axis : shown_axes_) {
    values.push_back(space_.axes()[axis].cell(coordinates[axis]).value);
  }
  return values;
}

Row verdict_cells(Count point, const std::string& message, bool feasible, bool pareto) {
  Row row;
  row.add("point", point, "The row's number, from 0");
  row.add("status", message.empty() ? "ok" : "failed", "`ok` or `failed`");
  row.add("message", message, "Why it failed");
  row.add("feasible", feasible,
          "It ran, can be built, and meets every requirement and its deadline");
  row.add("pareto", pareto, "It is feasible, and no feasible point of its workload beats it");
  return row;
}

}  // namespace cimsim
