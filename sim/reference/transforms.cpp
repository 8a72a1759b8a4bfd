#include "sim/reference/kernels.h"
#include "sim/reference/transform_matrices.h"

namespace cimsim {
namespace {

/// The inputs of the tile and channel of this point, with zeros for padding.
std::vector<double> patch_of(const Call& call, const ConvTransform& transform, const Index& point) {
  const PerAxis<Count> before = call.padding().first;
  const Shape& shape = call.input(0).shape;
  const Shape patch = transform.patch();
  Region region{{point[1], 1}, {point[point.rank() - 1], 1}};
  for (int axis = 0; axis < patch.rank(); ++axis)
    region.push_back({point[axis + 2] * transform.tile[axis] - before[axis], patch[axis]});
  const Region image = to_region(whole(shape));
  std::vector<double> values;
  for_each_index(region, [&](const Index& index) {
    values.push_back(contains(image, index) ? call.block(0).at(index) : 0);
  });
  return values;
}

/// The products of one tile and channel, which `tile` gives in the coordinates of the outputs.
std::vector<double> products_of(const Call& call, const ConvTransform& transform,
                                const Index& tile) {
  const Count parts = transform.parts();
  Region region{{0, elements(transform.points())}, {tile[0], 1}};
  for (int axis = 2; axis < tile.rank(); ++axis) region.push_back({tile[axis], 1});
  region.push_back({0, parts});
  region.push_back({tile[1] * parts, parts});
  return values_of(call.block(0), picks_of(region));
}

}  // namespace

Block evaluate_input_transform(const Call& call, const Region& outputs) {
  const ConvTransform transform = ConvTransform::of_operator(call.op);
  const TransformMatrices::Matrix& rows = matrices_of(transform).input;
  const int part_axis = outputs.rank() - 2;
  Region tiles = outputs;
  tiles[0].count = tiles[part_axis].count = 1;
  Block results(call.result().name, outputs);
  for_each_index(tiles, [&](Index index) {
    const std::vector<double> patch = patch_of(call, transform, index);
    for_each_index({outputs[0], outputs[part_axis]}, [&](const Index& point) {
      index[0] = point[0];
      index[part_axis] = point[1];
      results.at(index) = dot(rows[to_index(point[0] * transform.parts() + point[1])], patch);
    });
  });
  return results;
}

Block evaluate_output_transform(const Call& call, const Region& outputs) {
  const ConvTransform transform = ConvTransform::of_operator(call.op);
  const TransformMatrices::Matrix& rows = matrices_of(transform).output;
  Index gathered;
  std::vector<double> products;
  return call.tabulate(outputs, [&](const Index& index) {
    Index tile = index;
    Count place = 0;
    for (int axis = 0; axis < transform.tile.rank(); ++axis) {
      tile[axis + 2] /= transform.tile[axis];
      place = place * transform.tile[axis] + index[axis + 2] % transform.tile[axis];
    }
    if (std::exchange(gathered, tile) != tile) products = products_of(call, transform, tile);
    const double bias = call.operand_count() > 1 ? call.block(1).at({index[1]}) : 0;
    return dot(rows[to_index(place)], products) + bias;
  });
}

}  // namespace cimsim
