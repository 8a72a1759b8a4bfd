version: 1
extends: edge.yaml
macro: {structured_sparsity: "2:4"}
ddr: {other_traffic: {trace: ../traces/run.csv, rate: 1 GB/s, priority: equal}}
