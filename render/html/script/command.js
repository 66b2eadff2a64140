// The command line that gives the page's present figures.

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

/** An expression for the stacks that contain both a and b, in either order. */
const bothInStack = (a, b) =>
  a && b ? `(or (and ${a} (from ${b})) (and ${b} (from ${a})))` : (a ?? b);

/** The command for a scope, with `extra` arguments appended; null if no command is equivalent. */
function commandLine(scope, extra) {
  const { profile, focus, ignored, label } = scope;
  const { command } = profile;
  const chosen = focus ? nodeExpression(profile, focus) : undefined;
  const dropped = ignored.map((node) => nodeExpression(profile, node));
  if ([chosen, ...dropped].includes(null)) return null;
  const options = {
    "-focus": combined(
      "and",
      bothInStack(terminated(command.focus), chosen),
      label && labelExpression(label),
    ),
    "-ignore": combined("or", terminated(command.ignore), ...dropped),
    "-group": command.group,
  };
  const words = [
    ...command.words,
    ...Object.entries(options).flatMap((option) => (option[1] ? option : [])),
    (scope.isRelative || command.relative) && "-relative",
    command.normalize && "-normalize",
    ...extra,
    ...(profile.isComparison ? ["-base", "BASE"] : []),
  ];
  return ["cgraph-prof", ...words.filter(Boolean).map(shellWord), "PROFILE"].join(" ");
}
