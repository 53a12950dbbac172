export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
