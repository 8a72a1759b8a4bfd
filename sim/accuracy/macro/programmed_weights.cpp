#include "sim/accuracy/macro/programmed_weights.h"

namespace cimsim {

ProgrammedWeights::ProgrammedWeights(QuantisedWeights weights, const Arithmetic& arithmetic,
                                     NoiseKey key)
    : weights_(std::move(weights)),
      arithmetic_(arithmetic),
      slices_(weights_.coding, arithmetic.slicing),
      key_(key) {}

double ProgrammedWeights::floor_code() const {
  if (weights_.coding.form == Coding::Form::sign_magnitude) return 0;
  double top = 0;
  for (Count slice = 0; slice < slices_.count(); ++slice)
    top += slices_.place(slice) * slices_.largest(slice);
  return top * arithmetic_.cells.floor / (1 - arithmetic_.cells.floor);
}

std::shared_ptr<const RowGroup> ProgrammedWeights::cells(std::size_t matrix, Interval rows) const {
  const auto kept = kept_.find({matrix, rows.begin});
  if (kept != kept_.end()) return kept->second;
  return program_rows(weights_.matrices[matrix].codes, rows, slices_, arithmetic_,
                      key_[static_cast<Count>(matrix)]);
}

Bytes ProgrammedWeights::size_of_cells() const {
  const PanelMatrix<std::int32_t>& codes = weights_.matrices[0].codes;
  const Count copies = 1 + (arithmetic_.cells.read.model != ErrorModel::none ? 1 : 0) +
                       (arithmetic_.cells.wire_rows > 0 ? 2 : 0);
  return Bytes(std::ssize(weights_.matrices) * codes.rows() *
               round_up(codes.columns(), kBlockColumns) * slices_.count() * copies *
               Count{sizeof(float)});
}

void ProgrammedWeights::keep_cells(std::size_t matrix, Interval rows) {
  std::shared_ptr<const RowGroup> programmed = cells(matrix, rows);
  kept_[{matrix, rows.begin}] = std::move(programmed);
}

}  // namespace cimsim
