// Finds the words in which a line differs from the one that it replaced.

const WORDS = /\w+|\s+|[^]/gu;
const MOST_WORDS = 200;
const LEAST_SHARED = 0.4; // lines that share less are different lines, and marks would only be noise

/** For each of the two texts, the [start, end) ranges that the other lacks. Null if they have little in common. */
export function changedWords(before, after) {
  const [old, fresh] = [before, after].map((text) => text.match(WORDS) ?? []);
  if (Math.max(old.length, fresh.length) > MOST_WORDS) return null;
  const [keptOld, keptFresh] = commonWords(old, fresh);
  const shared = old.filter((_, index) => keptOld.has(index)).join("");
  const shorter = Math.min(before.trim().length, after.trim().length);
  if (!shared.trim() || shared.trim().length < LEAST_SHARED * shorter) return null;
  return [ranges(old, keptOld), ranges(fresh, keptFresh)];
}

/** The indexes, on each side, of the common subsequence with the most characters. */
function commonWords(old, fresh) {
  const best = Array.from({ length: old.length + 1 }, () => new Uint32Array(fresh.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = fresh.length - 1; j >= 0; j--) {
      best[i][j] = old[i] === fresh[j] ? best[i + 1][j + 1] + old[i].length : Math.max(best[i + 1][j], best[i][j + 1]);
    }
  }
  const kept = [new Set(), new Set()];
  for (let i = 0, j = 0; i < old.length && j < fresh.length; ) {
    if (old[i] === fresh[j]) {
      kept[0].add(i++);
      kept[1].add(j++);
    } else if (best[i + 1][j] >= best[i][j + 1]) i++;
    else j++;
  }
  return kept;
}

/** Changed words that are one character apart make one range. A change of indentation needs no mark. */
function ranges(words, kept) {
  const found = [];
  let start = 0;
  for (const [index, word] of words.entries()) {
    const end = start + word.length;
    if (!kept.has(index) && (index > 0 || word.trim())) {
      if (found.length > 0 && start - found.at(-1)[1] <= 1) found.at(-1)[1] = end;
      else found.push([start, end]);
    }
    start = end;
  }
  return found;
}
