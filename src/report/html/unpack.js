// Reads the parts that pack.c and core/packing.c write after the page's code.

/** @param {Part} part counted from the end, if it is negative */
async function unpackBytes(part) {
  const parts = [...document.querySelectorAll('script[type="application/octet-stream"]')];
  const text = atob(parts.at(part)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @returns {Promise<PageData>} */
export async function unpackPage() {
  return JSON.parse(new TextDecoder().decode(await unpackBytes(-1)));
}

/** @param {Uint8Array} bytes */
function readerOf(bytes) {
  let at = 0;
  const next = () => {
    let bits = 0;
    for (let scale = 1, more = true; more; scale *= 128) {
      more = bytes[at] > 127;
      bits += (bytes[at++] & 127) * scale;
    }
    return bits % 2 ? -(bits + 1) / 2 : bits / 2;
  };
  return { next, take: (/** @type {number} */ count) => bytes.subarray(at, (at += count)) };
}

/**
 * Three bytes a pixel.
 * @param {Part} part
 * @param {number} pixels
 */
export async function unpackPicture(part, pixels) {
  const { next, take } = readerOf(await unpackBytes(part));
  const picture = new Uint8Array(pixels * 3);
  for (let at = 0; at < picture.length;) {
    const given = take(next());
    picture.set(given, at);
    at += given.length;
    for (const end = at + next(); at < end; at++) picture[at] = picture[at - 3];
  }
  return picture;
}

/**
 * @template {string} Name
 * @param {Part} part
 * @param {Name[]} names of its columns
 */
export async function unpackTable(part, names) {
  const { next } = readerOf(await unpackBytes(part));
  const count = next();
  const columns = names.map((name) => {
    const cells = new Float64Array(count);
    for (let row = 0, above = 0; row < count; row++) cells[row] = above += next();
    return [name, cells];
  });
  return /** @type {Record<Name, Float64Array>} */ (Object.fromEntries(columns));
}

/**
 * The index of the last cell that is not above `value`, or -1.
 * @param {ArrayLike<number>} cells in order
 * @param {number} value
 */
export function lastUpTo(cells, value) {
  let low = 0;
  for (let high = cells.length; low < high;) {
    const middle = (low + high) >> 1;
    if (cells[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
