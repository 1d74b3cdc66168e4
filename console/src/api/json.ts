const exact = JSON as JSON & { rawJSON(text: string): object; isRawJSON(value: unknown): boolean };

const longNumber = /\d[\d.]{15}/;

/** JSON.parse, except that a number with more digits than a float holds keeps them, as a value that JSON.stringify writes back unchanged. */
export function parseJson(text: string): unknown {
  if (!longNumber.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) => {
    const source = context?.source ?? "";
    return typeof value === "number" && longNumber.test(source) && String(value) !== source ? exact.rawJSON(source) : value;
  });
}

/** Whether a value is a list or an object, and no exact number. */
export const isNested = (value: unknown): value is object => typeof value === "object" && value !== null && !exact.isRawJSON(value);

export const sameJson = (a: unknown, b: unknown) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);
