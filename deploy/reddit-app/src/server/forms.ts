/** Reading what a form sends back. It comes from the reader's device, so nothing about it is sure. */

export type Values = Readonly<Record<string, unknown>>;

export function typed(values: Values, name: string): string {
  const value = values[name];
  return typeof value === 'string' ? value.trim() : '';
}

export function selected(values: Values, name: string): string[] {
  return [values[name]].flat().filter((value) => typeof value === 'string');
}

/** The choice in a select field whose values are JSON. */
export function chosen<T>(values: Values, name: string): Partial<T> | undefined {
  try {
    return (JSON.parse(selected(values, name)[0] ?? '') as Partial<T> | null) ?? undefined;
  } catch {
    return undefined;
  }
}
