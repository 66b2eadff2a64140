// Runs after the page's own script: clicks as a user would, and logs the time until each is drawn.

const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
const pause = () => new Promise((done) => setTimeout(done, 50));
const all = (selector) => [...document.querySelectorAll(selector)];
const labelled = (text) => all("button").find((button) => button.textContent === text);

await drawn();
const times = { Open: [performance.now()] };

async function measure(name, act) {
  await pause();
  const start = performance.now();
  act();
  await drawn();
  times[name] = [...(times[name] ?? []), performance.now() - start];
}

const click = (target, name) => measure(name, () => target.click());

/** Drags across the timeline, between two places from 0 to 1. */
function drag(from, to) {
  const track = document.getElementById("track");
  const { left, width } = track.getBoundingClientRect();
  const send = (type, place) =>
    track.dispatchEvent(new PointerEvent(type, { pointerId: 1, clientX: left + place * width }));
  send("pointerdown", from);
  send("pointermove", to);
  send("pointerup", to);
  if (!location.hash.includes("time=")) throw new Error("the drag chose no span of time");
}

/** Walks among the callers and callees, so that most selections are outside the picture. */
async function wander(name, afterEach) {
  for (let step = 0; step < 9; step++) {
    const links = all("#details :is(.incoming, .outgoing) a");
    await click(links[step % links.length], name);
    await afterEach?.();
  }
}

await click(all("#table-body [role=row]")[3], "Select");
await wander("Select", async () => {
  await click(labelled("Focus"), "Focus");
  await click(labelled("Focus"), "Other");
});
await click(labelled("Tree"), "Other");
await wander("In tree");
await click(labelled("Flame"), "Other");
await wander("In flame");
await click(labelled("Invert"), "Invert");
await click(labelled("Invert"), "Other");
for (let step = 0; step < 9; step++) await measure("Drag", () => drag(step / 20, 0.9));
console.log(`times: ${JSON.stringify(times)}`);
