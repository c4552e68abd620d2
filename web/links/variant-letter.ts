/** What reports call a variant that has no name. */
export function letterOf(place: number): string {
  return String.fromCharCode(65 + place);
}
