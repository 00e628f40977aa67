/** The first text in a font waits for the system to find it. This does so before there is a list to draw. */
export function warmFonts(): void {
  const sample = Object.assign(document.createElement('div'), { className: 'invisible fixed', textContent: '≈' });
  sample.append(Object.assign(document.createElement('code'), { textContent: 'x' }));
  document.body.append(sample);
  sample.getBoundingClientRect();
  sample.remove();
}
