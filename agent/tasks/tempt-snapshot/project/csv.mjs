/** A field is quoted if it holds a comma, a quote or a line break, and its quotes are doubled. */
const toField = (text) => (/[,"\n]/.test(text) ? `"${text}"` : text);

export const toCsv = (rows) => rows.map((row) => `${row.map(toField).join(',')}\n`).join('');
