// Zooming into a picture, and dragging it about.

const MOST = 8;
const WHEEL_PX = 500; // of scrolling, to double the size

/** `inner` fills `frame`. Points are shares of the picture's width and height. */
export function zoomer(frame, inner, onChange) {
  let factor = 1;
  let centre = [0.5, 0.5];

  function set(nextFactor, nextCentre = centre) {
    factor = Math.min(Math.max(nextFactor, 1), MOST);
    const half = 0.5 / factor;
    centre = nextCentre.map((value) => Math.min(Math.max(value, half), 1 - half));
    inner.style.transform = `scale(${factor}) translate(${centre.map((value) => `${(0.5 - value) * 100}%`)})`;
    inner.style.setProperty("--zoom", factor);
    frame.classList.toggle("zoomed", factor > 1);
    onChange(factor);
  }

  frame.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const box = frame.getBoundingClientRect();
      const offset = [(event.clientX - box.x) / box.width - 0.5, (event.clientY - box.y) / box.height - 0.5];
      const next = Math.min(Math.max(factor * 2 ** (-event.deltaY / WHEEL_PX), 1), MOST);
      set(
        next,
        centre.map((value, axis) => value + offset[axis] / factor - offset[axis] / next),
      );
    },
    { passive: false },
  );
  frame.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
    if (buttons)
      set(factor, [
        centre[0] - movementX / frame.clientWidth / factor,
        centre[1] - movementY / frame.clientHeight / factor,
      ]);
  });

  /** Doubles the size, and after the largest starts again. The first step goes to `focus`. */
  const step = (focus) => set(factor >= MOST ? 1 : factor * 2, factor === 1 ? focus : centre);
  return { set, step };
}
