// The command line that gives the page's present figures.

// Linux refuses an argument of more than 128 KiB.
const LONGEST_ARGUMENT = 100000;

const shellWord = (word) =>
  /^[\w./:=+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

const quoted = (string) => `"${string.replace(/["\\]/g, "\\$&")}"`;

const literal = (string) => string.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&");

const wholly = (string) => quoted(`^${literal(string)}$`);

/** An expression can end in a comment, so add a newline before anything is appended to it. */
const terminated = (expression) => (expression?.includes(";") ? `${expression}\n` : expression);

function combined(operator, ...expressions) {
  const given = expressions.filter(Boolean);
  return given.length > 1 ? `(${operator} ${given.join(" ")})` : given[0];
}

const labelExpression = ({ key, value }) =>
  `(attr ${/^\w+$/.test(key) ? key : quoted(key)} ${wholly(value)})`;

/** Null for a group that no expression selects. */
function nodeExpression({ command }, node) {
  const key = command.group;
  if (!key) return `(is ${quoted(node.function)})`;
  if (node.name === "(unknown)") return null;
  if (command.groupsByAttribute) return labelExpression({ key, value: node.name });
  if (key === "file" || key === "module") return `(${key} ${wholly(node.name)})`;
  if (key !== "dir") return null;
  const folder = node.name === "." ? "(\\./)?" : `${literal(node.name.replace(/\/$/, ""))}[/\\\\]`;
  return `(file ${quoted(`^${folder}[^/\\\\]+$`)})`;
}

/** Names the functions of a page that has only some, since -keep might now select others. */
function keptExpression({ profile, nodes }) {
  if (profile.nodes.length === profile.graphNodes) return undefined;
  // An expression can name a function, but not one copy of it.
  const named = nodes.map((node) =>
    node.id === node.function ? nodeExpression(profile, node) : null,
  );
  const expression = `(or ${named.join(" ")})`;
  return named.includes(null) || expression.length > LONGEST_ARGUMENT ? null : expression;
}

/** An expression for the stacks that contain both a and b, in either order. */
const bothInStack = (a, b) =>
  a && b ? `(or (and ${a} (from ${b})) (and ${b} (from ${a})))` : (a ?? b);

/** The command for a scope, with `extra` arguments appended; null if no command is equivalent. */
function commandLine(scope, extra) {
  const { profile, focus, ignored, label } = scope;
  const { command } = profile;
  const chosen = focus ? nodeExpression(profile, focus) : undefined;
  const dropped = ignored.map((node) => nodeExpression(profile, node));
  const kept = keptExpression(scope);
  if ([chosen, kept, ...dropped].includes(null)) return null;
  const options = {
    "-metric": command.metric,
    "-focus": combined(
      "and",
      bothInStack(terminated(command.focus), chosen),
      label && labelExpression(label),
    ),
    "-ignore": combined("or", terminated(command.ignore), ...dropped),
    "-group": command.group,
    "-keep": kept,
    "-precision": profile.precision !== 1 && String(profile.precision),
  };
  const words = [
    ...command.words,
    ...Object.entries(options).flatMap((option) => (option[1] ? option : [])),
    (scope.isRelative || command.relative) && "-relative",
    command.normalize && "-normalize",
    profile.isAbsolute && "-absolute",
    ...extra,
    ...(profile.isComparison ? ["-base", "BASE"] : []),
  ];
  return ["cgraph-prof", ...words.filter(Boolean).map(shellWord), "PROFILE"].join(" ");
}
