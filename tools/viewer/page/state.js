// What the reader has chosen. It is kept in the address, after the #.

let parameters = new URLSearchParams(location.hash.slice(1));
let onChange = () => {};
let pendingWrite = 0;

/** @param {string} name */
export function chosen(name) {
  return parameters.get(name) ?? "";
}

/**
 * @param {string} name
 * @param {string[]} options The first is the default.
 */
export function chosenOf(name, options) {
  return options.includes(chosen(name)) ? chosen(name) : options[0];
}

function writeAddress() {
  clearTimeout(pendingWrite);
  history.replaceState(null, "", `#${parameters}`);
}

/**
 * An empty value stands for the default. The browser's Back button undoes a change of view.
 * @param {Record<string, string | number>} changes
 * @param {boolean} isOneOfMany Browsers limit how often a page may change its address.
 */
export function choose(changes, isOneOfMany = false) {
  if ("view" in changes && changes.view !== chosen("view")) {
    writeAddress();
    history.pushState(null, "");
  }
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") parameters.delete(name);
    else parameters.set(name, String(value));
  }
  onChange();
  clearTimeout(pendingWrite);
  if (isOneOfMany) pendingWrite = setTimeout(writeAddress, 200);
  else writeAddress();
}

/** @param {() => void} listener Called at once, too. */
export function watchChoices(listener) {
  onChange = listener;
  addEventListener("popstate", () => {
    const theme = chosen("theme");
    parameters = new URLSearchParams(location.hash.slice(1));
    choose({ theme: theme || chosen("theme") });
  });
  listener();
}
