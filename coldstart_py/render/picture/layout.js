// Where cards go: in rows, with what imports above what it imports. It knows nothing of the page.

// An order in which as little weight as we can manage points backwards. Real imports have cycles.
function flowOrder(nodes, links) {
  const left = new Set(nodes), first = [], last = [];
  while (left.size) {
    const flow = new Map([...left].map((node) => [node, { out: 0, in: 0 }]));
    for (const { from, to, count } of links) {
      if (left.has(from) && left.has(to)) {
        flow.get(from).out += count;
        flow.get(to).in += count;
      }
    }
    const lean = (node) => (flow.get(node).out + 0.01) / (flow.get(node).in + 0.01);
    const sink = [...left].find((node) => !flow.get(node).out);
    const next = sink ?? [...left].reduce((best, node) => (lean(node) > lean(best) ? node : best));
    (sink ? last : first).push(next);
    left.delete(next);
  }
  return [...first, ...last.reverse()];
}

// The few links that tell the structure: each node's strongest, less those that a longer way implies.
function backbone(order, links) {
  const place = new Map(order.map((node, at) => [node, at]));
  const distance = (link) => place.get(link.to) - place.get(link.from);
  const forward = links.filter((link) => distance(link) > 0);
  forward.sort((a, b) => b.count - a.count || distance(a) - distance(b));
  const kept = new Set(), below = new Map();
  for (const node of order) {
    forward.filter((link) => link.from === node).slice(0, order.length > 30 ? 2 : 3).forEach((link) => kept.add(link));
    forward.filter((link) => link.to === node).slice(0, 1).forEach((link) => kept.add(link));
  }
  if (links.length <= 14) return forward;
  for (const node of [...order].reverse()) {
    const out = [...kept].filter((link) => link.from === node);
    const further = new Set(out.flatMap((link) => [...below.get(link.to)]));
    out.filter((link) => further.has(link.to)).forEach((link) => kept.delete(link));
    below.set(node, new Set([...further, ...out.map((link) => link.to)]));
  }
  return [...kept];
}

// Rows of at most `width` nodes. A node stands just above the highest one that it leads to.
function rowsOf(order, spine, width) {
  const rows = [], level = new Map();
  const settle = (node, lowest) => {
    while (rows[lowest]?.length >= width) lowest++;
    (rows[lowest] ??= []).push(node);
    level.set(node, lowest);
  };
  const above = (node) => Math.max(0, ...spine.filter((link) => link.from === node).map((link) => level.get(link.to) + 1));
  const isTop = (node) => !spine.some((link) => link.to === node);
  const upward = [...order].reverse();
  for (const node of [...upward.filter((each) => !isTop(each)), ...upward.filter(isTop)]) settle(node, above(node));
  // What imports nothing needn't lie at the bottom, far from its importers.
  for (const node of upward.filter((each) => !above(each) && !isTop(each))) {
    let highest = Math.min(...spine.filter((link) => link.to === node).map((link) => level.get(link.from))) - 1;
    while (highest > level.get(node) && rows[highest].length >= width) highest--;
    rows[level.get(node)] = rows[level.get(node)].filter((each) => each !== node);
    settle(node, highest);
  }
  return rows.filter((row) => row.length).reverse();
}

// Each node's column, from 0 to `width - 1`, in halves. Swaps go on while they shorten wires or uncover them.
function columnsOf(rows, spine, width) {
  const column = new Map(), rowOf = new Map(rows.flatMap((row, at) => row.map((node) => [node, at])));
  rows.forEach((row) => row.forEach((node, at) => column.set(node, at + (width - row.length) / 2)));
  const cost = () => sum(spine, ({ from, to }) => {
    const [x, across, down] = [column.get(from), column.get(to) - column.get(from), rowOf.get(to) - rowOf.get(from)];
    let hidden = 0;
    for (let step = 1; step < down; step++) {
      const passing = x + (across * step) / down;
      hidden += rows[rowOf.get(from) + step].some((node) => Math.abs(column.get(node) - passing) < 0.5);
    }
    return (across * across) / down + 3 * hidden;
  }) + sum([...column.values()], (x) => 0.03 * (x - (width - 1) / 2) ** 2);
  let best = cost();
  for (let pass = 0, improved = true; improved && pass < 6; pass++) {
    improved = false;
    for (const row of rows) {
      for (const node of row) {
        for (let x = 0; x <= width - 1; x += 0.5) {
          const was = column.get(node);
          const inTheWay = row.filter((other) => other !== node && Math.abs(column.get(other) - x) < 1);
          if (inTheWay.some((other) => column.get(other) !== x)) continue;
          column.set(node, x);
          inTheWay.forEach((other) => column.set(other, was));
          const now = cost();
          if (now < best) [best, improved] = [now, true];
          else [node, ...inTheWay].forEach((each) => column.set(each, each === node ? was : x));
        }
      }
    }
  }
  return column;
}

function arrange(nodes, imports, width) {
  const order = flowOrder(nodes, imports);
  const spine = backbone(order, imports);
  const rows = rowsOf(order, spine, width);
  return { rows, column: columnsOf(rows, spine, width), spine };
}
