const NO_TAGS = [];

export function createNote(text) {
  return { text, tags: NO_TAGS };
}

export function addTag(note, tag) {
  note.tags.push(tag);
}
