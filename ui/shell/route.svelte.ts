// Where the main window is: `#/<screen>/<part>/<part>`.

function read(): string[] {
  return location.hash.split("/").slice(1).map(decodeURIComponent);
}

let parts: string[] = $state.raw(read());
addEventListener("hashchange", () => (parts = read()));

export const route = {
  get screen(): string {
    return parts[0] || "home";
  },
  /** What follows the screen's name. */
  get parts(): string[] {
    return parts.slice(1);
  },
};

export function href(...to: string[]): string {
  return `#/${to.map(encodeURIComponent).join("/")}`;
}

export function go(...to: string[]): void {
  location.hash = href(...to);
}
