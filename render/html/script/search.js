// Finding nodes by what the page and the picture show of them.

function searchedTexts(node) {
  const lower = (...texts) => texts.filter(Boolean).map((each) => each.toLowerCase());
  const names = lower(node.label, node.abridged, node.detailed, node.name, node.id);
  const shown = lower(baseName(node.position), baseName(node.module), ...node.attributes);
  return {
    names,
    short: lower(node.label, node.abridged, node.detailed).join("\n"),
    named: names.join("\n"),
    shown: [...names, ...shown].join("\n"),
    paths: lower(node.position, node.module).join("\n"),
  };
}

/**
 * Maps each node that matches every word of the query to a rank. The best is 0, for an exact name;
 * then come matches in the short name, the full name and the other columns. Returns null for an
 * empty query.
 */
function findNodes(nodes, query) {
  const wanted = query.trim().toLowerCase();
  if (!wanted) return null;
  const words = wanted.split(/\s+/);
  const ranks = new Map();
  for (const node of nodes) {
    node.searched ??= searchedTexts(node);
    const { names, short, named, shown, paths } = node.searched;
    // Folders are not shown, so only a word that looks like a path is looked for in them.
    const isIn = (word) => shown.includes(word) || (/[/\\]/.test(word) && paths.includes(word));
    if (!words.every(isIn)) continue;
    const hasAll = (texts) => words.every((word) => texts.includes(word));
    ranks.set(node, [names.includes(wanted), hasAll(short), hasAll(named), true].indexOf(true));
  }
  return ranks;
}

const bestFirst = (ranks) =>
  [...ranks.keys()].sort((a, b) => ranks.get(a) - ranks.get(b) || b.heat - a.heat);
