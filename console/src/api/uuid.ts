/** A random UUID. Browsers have crypto.randomUUID only under TLS, and a host may run without. */
export function newId() {
  const digit = () => (crypto.getRandomValues(new Uint8Array(1))[0] ?? 0) & 15;
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replaceAll(/[xy]/g, (place) => (place === "x" ? digit() : 8 | (digit() & 3)).toString(16));
}
