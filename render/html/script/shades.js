// The fills of nodes and frames. They are those of render/text/colour.c, but are mixed by the
// browser, so that they follow the theme.

const RAMP_STEPS = 4;
const FULL_CHANGE_PERCENT = 25;
const CALLEE_CHANGE_STRENGTH = 0.3;

const mixed = (from, to, part) =>
  `color-mix(in srgb, var(--${to}) ${(100 * part).toFixed(2)}%, var(--${from}))`;

/** `share` runs from 0 to 1. */
function costShade(share) {
  const place = Math.sqrt(clamp(share, 0, 1)) * RAMP_STEPS;
  const stop = Math.min(Math.floor(place), RAMP_STEPS - 1);
  return mixed(`cost-${stop}`, `cost-${stop + 1}`, place - stop);
}

/** Only a significant change has colour, and it is strongest where the change arose. */
function changeShade(ownChange, totalChange) {
  const strength = ({ significant, percent }) =>
    significant ? Math.sqrt(Math.min(Math.abs(percent) / FULL_CHANGE_PERCENT, 1)) : 0;
  const own = strength(ownChange);
  const below = CALLEE_CHANGE_STRENGTH * strength(totalChange);
  if (!own && !below) return "var(--unchanged)";
  const { percent } = own >= below ? ownChange : totalChange;
  return mixed("unchanged", percent > 0 ? "grown" : "shrunk", Math.max(own, below));
}

const nodeShade = (node) =>
  node.selfChange.known ? changeShade(node.selfChange, node.stackChange) : costShade(node.heat);

function frameShade(frame) {
  const { node, scope } = frame;
  if (!node) return "var(--hover)";
  if (scope.base) return changeShade(frame.ownChange, frame.change);
  return costShade(shareOf(frame.figure, scope.total));
}
