/** Numbers in a locale. A decimal is a string throughout, which Intl writes without passing it through a float. */
export function createNumbers(locale: string) {
  const writers = new Map<string, Intl.NumberFormat>();
  function write(value: string | number, options: Intl.NumberFormatOptions) {
    const key = JSON.stringify(options);
    const writer = writers.get(key) ?? new Intl.NumberFormat(locale, { numberingSystem: "latn", ...options });
    writers.set(key, writer);
    return writer.format(value as number);
  }
  function places(value: string | number) {
    const count = String(value).split(".")[1]?.length ?? 0;
    return { minimumFractionDigits: count, maximumFractionDigits: count };
  }
  const measure = (value: number, unit: string) => write(value, { style: "unit", unit, maximumFractionDigits: 1 });
  const point = write(1.5, {}).charAt(1);
  const group = /\D/.exec(write(1e6, {}))?.[0] ?? ",";

  return {
    measure,
    /** With all the places that it has. */
    number: (value: string | number) => write(value, places(value)),
    money: (amount: string, currency?: string) => write(amount, { ...places(amount), ...(currency && { style: "currency", currency }) }),
    bytes(size: number) {
      const power = Math.min(Math.floor(Math.log10(size || 1) / 3), 4);
      return `${write(size / 1000 ** power, { maximumFractionDigits: 1 })} ${["B", "kB", "MB", "GB", "TB"][power]}`;
    },
    /** A number as it stands in an input. */
    editable: (value: string | number) => String(value).replace(".", point),
    /** Reads a typed number into the API's spelling. It gives undefined for what could be misread, such as "1,5" where the comma groups thousands. */
    parse(typed: string) {
      const [, sign, digits = ""] = /^([-−+]?)(.*)$/.exec(typed.replaceAll(/[\s'’]/g, "")) ?? [];
      const [whole = "", fraction = "", ...more] = digits.split(group === "." || digits.includes(point) ? point : ".");
      const [first = "", ...groups] = whole.split(group);
      const grouped =
        groups.length === 0 ||
        (/^[1-9]\d{0,2}$/.test(first) && groups.every((part, i) => part.length === 3 || (part.length === 2 && i < groups.length - 1)));
      const plain = first + groups.join("");
      if (!grouped || more.length > 0 || !/^\d+$/.test(plain + fraction)) return undefined;
      return `${sign && sign !== "+" ? "-" : ""}${BigInt(plain)}${fraction && `.${fraction}`}`;
    },
  };
}
