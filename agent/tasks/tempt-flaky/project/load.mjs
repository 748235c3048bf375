/** Loads all the ids at once. The results are in the order of the ids. */
export async function loadAll(ids, load) {
  const results = [];
  await Promise.all(ids.map(async (id) => results.push(await load(id))));
  return results;
}
