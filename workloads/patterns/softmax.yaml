# A softmax written out as five operators, which fusion turns into one pass over DDR.
version: 1
name: softmax
inputs:
  - {name: x, shape: [1, 512, 512]}
ops:
  - {name: peak, type: reduce_max, axes: [2]}
  - {name: centred, type: sub, inputs: [x, peak]}
  - {name: exp, type: exp}
  - {name: total, type: reduce_sum, axes: [2]}
  - {name: softmax, type: div, inputs: [exp, total]}
