/** Reddit gives each installation its own Redis. A change to what is stored needs a new version, and a migration. */
const VERSION = 'v1';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export function key(...parts: (string | number)[]): string {
  return [VERSION, ...parts].join(':');
}

export function after(milliseconds: number): Date {
  return new Date(Date.now() + milliseconds);
}
