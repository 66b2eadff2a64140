// Runs after the page's own script: clicks as a user would, and logs the time until each is drawn.

const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
const pause = () => new Promise((done) => setTimeout(done, 50));
const all = (selector) => [...document.querySelectorAll(selector)];
const labelled = (text) => all("button").find((button) => button.textContent === text);

await drawn();
const times = { Open: [performance.now()] };

async function click(target, name) {
  await pause();
  const start = performance.now();
  target.click();
  await drawn();
  times[name] = [...(times[name] ?? []), performance.now() - start];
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
console.log(`times: ${JSON.stringify(times)}`);
