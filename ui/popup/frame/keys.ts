const MAC: boolean = navigator.platform.startsWith("Mac");

/** How a letter's shortcut is written on this system. */
export function shortcut(letter: string): string {
  return MAC ? `⌥${letter}` : `Alt+${letter}`;
}

/** The capital letter of an Alt shortcut, if this press is one. */
export function altLetter(event: KeyboardEvent): string | undefined {
  if (!event.altKey || event.ctrlKey || event.metaKey) return undefined;
  // A Latin layout goes by its letters: on a French keyboard, the key in A's place is Q.
  if (/^[a-z]$/i.test(event.key)) return event.key.toUpperCase();
  // On a Mac, Option+A is how people type å and ą.
  const typing = event.target instanceof Element && event.target.matches("textarea, input[type=text]");
  return MAC && typing ? undefined : /^Key([A-Z])$/.exec(event.code)?.[1];
}
