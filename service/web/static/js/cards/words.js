export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** A bottom reading with the printer's signs. */
export const signed = (bottom) => bottom.replace("-", "−").replace("/", "÷");
