// Runs in the page of each app that is timed, and notes input events, long tasks and painted frames.
globalThis.probe = {
  inputAt: 0,
  tasks: [],
  /** Resolves with the time just after the first frame in which `isShown` holds. */
  painted: (isShown) =>
    new Promise((resolve) => {
      const frame = () => {
        if (!isShown()) return void requestAnimationFrame(frame);
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now());
        port2.postMessage(0);
      };
      requestAnimationFrame(frame);
    }),
  text: (selector) => document.querySelector(selector)?.textContent ?? '',
};

for (const type of ['pointerdown', 'keydown']) {
  addEventListener(
    type,
    (event) => {
      probe.inputAt = event.timeStamp;
    },
    true,
  );
}
new PerformanceObserver((list) => probe.tasks.push(...list.getEntries())).observe({ type: 'longtask' });
