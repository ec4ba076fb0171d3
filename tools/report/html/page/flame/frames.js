// Turns a call tree into the frames of a flame graph, top-down or bottom-up. A frame's children are
// worked out only when asked for, so the cost follows what is on the screen.
//
// A tree is { parent, name }: for each node, an earlier node (-1 at the top) and the number of its
// name. Each node has two weights of its own: `width`, which sizes frames, and `shade`, which
// colours them.

export const ALL = -1;

class Frame {
  width = 0;
  shade = 0;
  // The nodes that the frame stands for, and for each the node whose weight it carries.
  nodes = [];
  sources = [];
  #children;

  constructor(name, parent, expand) {
    this.name = name;
    this.parent = parent;
    this.expand = expand;
  }

  /** Widest first. */
  get children() {
    return (this.#children ??= this.expand(this));
  }

  /** The names from beneath the root down to this frame. */
  get trail() {
    const names = [];
    for (let frame = this; frame.parent; frame = frame.parent) names.push(frame.name);
    return names.reverse();
  }

  /** The frame as far along `trail` as this graph goes. */
  follow(trail) {
    let frame = this;
    for (const name of trail) {
      const next = frame.children.find((child) => child.name === name);
      if (!next?.width) break;
      frame = next;
    }
    return frame;
  }
}

function sumOverSubtrees(parent, own) {
  const sums = Float64Array.from(own);
  for (let node = sums.length - 1; node >= 0; node--) {
    if (parent[node] >= 0) sums[parent[node]] += sums[node];
  }
  return sums;
}

// `visit(frame, add)` calls `add(node, source)` for all that lies beneath a frame.
function rootFrame(tree, weights, visit) {
  const expand = (frame) => {
    const byName = new Map();
    visit(frame, (node, source) => {
      const name = tree.name[node];
      if (!byName.has(name)) byName.set(name, new Frame(name, frame, expand));
      const child = byName.get(name);
      child.nodes.push(node);
      child.sources.push(source);
      child.width += weights.width[source];
      child.shade += weights.shade[source];
    });
    return [...byName.values()].sort((a, b) => b.width - a.width || a.name - b.name);
  };
  const root = new Frame(ALL, null, expand);
  root.nodes.push(-1);
  for (const child of root.children) {
    root.width += child.width;
    root.shade += child.shade;
  }
  return root;
}

export function topDown(tree, { width, shade }) {
  const size = tree.parent.length;
  const firstChild = new Int32Array(size + 1).fill(-1); // Indexed by node + 1.
  const nextSibling = new Int32Array(size);
  tree.parent.forEach((parent, node) => {
    nextSibling[node] = firstChild[parent + 1];
    firstChild[parent + 1] = node;
  });
  const weights = {
    width: sumOverSubtrees(tree.parent, width),
    shade: sumOverSubtrees(tree.parent, shade),
  };
  return rootFrame(tree, weights, (frame, add) => {
    for (const node of frame.nodes) {
      for (let child = firstChild[node + 1]; child >= 0; child = nextSibling[child]) {
        add(child, child);
      }
    }
  });
}

export function bottomUp(tree, weights) {
  return rootFrame(tree, weights, (frame, add) => {
    if (frame.name === ALL) {
      tree.parent.forEach((_, node) => {
        if (weights.width[node] || weights.shade[node]) add(node, node);
      });
      return;
    }
    frame.nodes.forEach((node, i) => {
      if (tree.parent[node] >= 0) add(tree.parent[node], frame.sources[i]);
    });
  });
}

/** The width of all stacks that hold a matching name, each counted once. */
export function matchedWidth(tree, width, matches) {
  const beneathMatch = new Uint8Array(tree.parent.length);
  let sum = 0;
  tree.parent.forEach((parent, node) => {
    beneathMatch[node] = matches(tree.name[node]) || (parent >= 0 && beneathMatch[parent]);
    if (beneathMatch[node]) sum += width[node];
  });
  return sum;
}

/** Two standard deviations of a frame's width, from those of each node's self and total time. */
export function errorOf(frame, { selfDeviation, totalDeviation }, direction) {
  const deviations = direction === "up" ? selfDeviation : totalDeviation;
  return 2 * Math.sqrt(frame.sources.reduce((sum, node) => sum + (deviations[node] ?? 0) ** 2, 0));
}
