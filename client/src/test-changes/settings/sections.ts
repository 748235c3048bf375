/** A key with its section before it, such as `tool.pytest.ini_options.addopts`, and a value. */
export type Setting = [key: string, value: string];

const STRING_OR_COMMENT = /("[^"\n]*"|'[^'\n]*')|(?:^|[ \t])[#;].*/g;

/**
 * Reads TOML and INI files alike, as far as comparing them needs. A section's header is a setting with no value.
 * Values lose their quotes and layout.
 */
export function readSections(text: string): Setting[] {
  const settings: Setting[] = [];
  let section = '';
  let openBrackets = 0;
  let keyIndent = Infinity;
  for (const raw of text.split('\n')) {
    const line = raw.replace(STRING_OR_COMMENT, '$1').trim();
    if (line === '') continue;
    const indent = raw.search(/\S/);
    const last = settings.at(-1);
    const [, header] = /^\[+([^\]]*)\]+$/.exec(line) ?? [];
    if (last && (openBrackets > 0 || indent > keyIndent)) last[1] += ` ${line}`;
    else if (header !== undefined) {
      section = `${header.replace(/["'\s]/g, '')}.`;
      keyIndent = Infinity;
      settings.push([section, '']);
    } else {
      const [, key = '', value = ''] = /^([^=:]*)[=:]?(.*)/.exec(line) ?? [];
      keyIndent = indent;
      settings.push([section + key.replace(/["'\s]/g, ''), value]);
    }
    const bare = line.replace(STRING_OR_COMMENT, '');
    openBrackets = Math.max(0, openBrackets + bare.split('[').length - bare.split(']').length);
  }
  return settings.map(([key, value]) => [key, value.replace(/["'[\],\s]+/g, ' ').trim()]);
}
