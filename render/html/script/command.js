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

const isExpression = (name) => `(is ${quoted(name)})`;

/**
 * The id of a function that has namesakes depends on which of them the profile has, and -time can
 * change that. So this names it by its module or its position, or is null if neither is its own.
 */
function namesakeExpression({ nodes }, node) {
  const others = nodes.filter(
    ({ name, function: id }) => name === node.name && id !== node.function,
  );
  const isOwn = (key) => node[key] && others.every((other) => other[key] !== node[key]);
  if (isOwn("module")) return `(and ${isExpression(node.name)} (module ${wholly(node.module)}))`;
  if (!isOwn("position")) return null;
  return isExpression(`${node.name}  ${node.position.replace(/:(\d+)$/, ": $1")}`);
}

/** Null for a node that no expression selects. */
function nodeExpression({ profile, span }, node) {
  const { command } = profile;
  const key = command.group;
  if (!key) {
    const hasNamesakes = node.function !== node.name;
    return span && hasNamesakes ? namesakeExpression(profile, node) : isExpression(node.function);
  }
  if (node.name === "(unknown)") return null;
  if (command.groupsByAttribute) return labelExpression({ key, value: node.name });
  if (key === "file" || key === "module") return `(${key} ${wholly(node.name)})`;
  if (key !== "dir") return null;
  const folder = node.name === "." ? "(\\./)?" : `${literal(node.name.replace(/\/$/, ""))}[/\\\\]`;
  return `(file ${quoted(`^${folder}[^/\\\\]+$`)})`;
}

/** Names the functions of a page that has only some, since -keep might now select others. */
function keptExpression(scope) {
  const { profile, nodes, span } = scope;
  if (profile.nodes.length === profile.graphNodes) return undefined;
  // The id of a split node is made from its caller's, which -time may change.
  const ofCopy = (node) => (span ? null : isExpression(node.id));
  const named = nodes.map((node) =>
    node.id === node.function ? nodeExpression(scope, node) : ofCopy(node),
  );
  const expression = `(or ${named.join(" ")})`;
  return named.includes(null) || expression.length > LONGEST_ARGUMENT ? null : expression;
}

/** An expression for the stacks that contain both a and b, in either order. */
const bothInStack = (a, b) =>
  a && b ? `(or (and ${a} (from ${b})) (and ${b} (from ${a})))` : (a ?? b);

/** The command for a scope, with `extra` arguments appended; null if no command is equivalent. */
function commandLine(scope, extra) {
  const { profile, focus, ignored, label, span } = scope;
  const { command } = profile;
  const chosen = focus ? nodeExpression(scope, focus) : undefined;
  const dropped = ignored.map((node) => nodeExpression(scope, node));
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
    "-time": span?.text ?? command.time,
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
