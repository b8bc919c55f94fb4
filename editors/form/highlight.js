import { element } from "./dom.js";

/** Past this many characters, colours would slow down typing. */
const longestColoured = 60_000;

/** Only colours depend on this reading of YAML, so a wrong guess costs nothing. */
const tokens = new RegExp(
  [
    /(?<comment>(?<=^|\s)#.*)/,
    /(?<key>(?:"(?:[^"\\\n]|\\.)*"|(?<![\w./-])[\w./-]+)(?=:(?:\s|$)))/,
    /(?<string>"(?:[^"\\]|\\[^])*")/,
    /(?<literal>(?<=[:-] )(?:true|false|null|-?\d+(?:\.\d+)?)(?=,?$))/,
  ]
    .map((part) => part.source)
    .join("|"),
  "gm",
);

/**
 * Colours a manifest, and marks the placeholders of the parameters that lack a good value.
 * @param {string} manifest
 * @param {Set<string>} unfilled
 */
export function highlight(manifest, unfilled) {
  const coloured = document.createDocumentFragment();
  let end = 0;
  for (const match of manifest.length > longestColoured ? [] : manifest.matchAll(tokens)) {
    const kind = ["comment", "key", "string"].find((name) => match.groups?.[name] !== undefined) ?? "literal";
    coloured.append(...marked(manifest.slice(end, match.index), unfilled));
    coloured.append(element("span", { class: kind }, ...marked(match[0], unfilled)));
    end = match.index + match[0].length;
  }
  coloured.append(...marked(manifest.slice(end), unfilled));
  return coloured;
}

/**
 * @param {string} text
 * @param {Set<string>} unfilled
 */
function marked(text, unfilled) {
  return text
    .split(/(\$\{\w+\}|\$\{\{\w+\}\})/)
    .map((part, i) => (i % 2 === 1 && unfilled.has(part.replace(/\W/g, "")) ? element("mark", {}, part) : part));
}
