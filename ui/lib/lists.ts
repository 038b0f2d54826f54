/** The list with the item in it once, or not at all. */
export function toggled<T>(list: readonly T[], item: T, present: boolean): T[] {
  const others = list.filter((other) => other !== item);
  return present ? [...others, item] : others;
}
