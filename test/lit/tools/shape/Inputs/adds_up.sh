#!/usr/bin/env bash
# Checks that, with these flags, every view and export of default.profpb has the same total, and
# that the total and what was left out make the whole.
set -euo pipefail

whole=$(pathprof-show --json | jq .summary.wall_ns)
pathprof-show --json --tree --bottom-up --callgraph --threads "$@" >shaped.json
jq -e --argjson whole "$whole" '.summary as $s
  | $s.wall_ns + ([.shape[] | select(.left_out).wall_ns] | add // 0) == $whole
  and all(.functions, .arcs; ([.[].self_ns] | add) + $s.outside_ns == $s.wall_ns)
  and all(.tree, .bottom_up, .bottom_up_by_site; ([.[].self_ns] | add) == $s.wall_ns)
  and ([.tree[].self_cpu_ns] | add) == $s.cpu_ns
  and ([.threads[].wall_ns] | add) == $s.wall_ns
  and all(.functions[]; .total_ns <= $s.wall_ns)' shaped.json

total=$(jq .summary.wall_ns shaped.json)
pathprof-export --format=folded "$@" | awk -v total="$total" '{ sum += $NF } END { exit sum != total }'
pathprof-export --format=callgrind "$@" |
  awk -v total="$total" '/^calls=/ { getline; next } /^[0-9]/ { sum += $2 } END { exit sum != total }'
pathprof-diff --json "$@" default.profpb default.profpb | jq -e ".whole.self_ns.new == $total"
