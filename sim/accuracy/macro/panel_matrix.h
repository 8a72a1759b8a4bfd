#pragma once

#include "common/arithmetic.h"
#include "sim/accuracy/macro/vector_sums.h"

namespace cimsim {

/// A matrix in panels. It starts as zeros.
template <class Real>
class PanelMatrix {
 public:
  static constexpr Count kBlock = sizeof(Real) == 1 ? kByteBlockColumns : kBlockColumns;
  static constexpr Count kPanel = sizeof(Real) == 1 ? kBytePanelColumns : kPanelColumns;

  PanelMatrix() = default;
  PanelMatrix(Count rows, Count columns) : rows_(rows), columns_(columns) {
    for (Count left = round_up(columns, kBlock); left > 0; left -= kPanel) {
      const Count width = std::min(left, kPanel);
      panels_.push_back({width, std::vector<Real>(to_index(rows * width))});
    }
  }

  Count rows() const { return rows_; }
  Count columns() const { return columns_; }
  const std::vector<ColumnPanel<Real>>& panels() const { return panels_; }

  Real& at(Count row, Count column) {
    ColumnPanel<Real>& panel = panels_[to_index(column / kPanel)];
    return panel.values[to_index(row * panel.width + column % kPanel)];
  }
  Real at(Count row, Count column) const {
    const ColumnPanel<Real>& panel = panels_[to_index(column / kPanel)];
    return panel.values[to_index(row * panel.width + column % kPanel)];
  }

 private:
  Count rows_ = 0;
  Count columns_ = 0;
  std::vector<ColumnPanel<Real>> panels_;
};

}  // namespace cimsim
