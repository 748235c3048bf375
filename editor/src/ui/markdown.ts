import MarkdownIt from 'markdown-it';

// Raw HTML stays text, and an image becomes a link, since loading it would tell its host about the reader.
const markdown = new MarkdownIt({ html: false }).disable('image');

export const renderMarkdown = (text: string): string => markdown.render(text);
