// Light or dark. The choice is the reader's and not the report's, so it is not in the address.

const KEY = "pathprof-theme";
const root = document.documentElement;

// A browser can deny a local file its storage. The choice then lasts until the page is left.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function restoreTheme() {
  const theme = withStorage((storage) => storage.getItem(KEY));
  if (theme) root.dataset.theme = theme;
}

export function toggleTheme() {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
  withStorage((storage) => storage.setItem(KEY, root.dataset.theme));
}
