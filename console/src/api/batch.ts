const maxBatch = 500;

/** The milliseconds from one request to the next. A list that scrolls would otherwise make one for each frame. */
const rest = 150;

/** Turns a lookup of many ids into one of a single id. Those that are asked for in one render share a request. */
export function batched<T extends { Id: string }>(load: (group: string, ids: string[]) => Promise<{ Items: T[] }>) {
  const gathering = new Map<string, { ids: string[]; loaded: Promise<{ Items: T[] }> }>();
  let lastSent = -rest;
  return async (group: string, id: string): Promise<T | null> => {
    let batch = gathering.get(group);
    if (!batch || batch.ids.length === maxBatch) {
      const ids: string[] = [];
      const loaded = new Promise((resolve) => setTimeout(resolve, lastSent + rest - performance.now())).then(() => {
        lastSent = performance.now();
        gathering.delete(group);
        return load(group, ids);
      });
      gathering.set(group, (batch = { ids, loaded }));
    }
    batch.ids.push(id);
    return (await batch.loaded).Items.find((item) => item.Id === id) ?? null;
  };
}
