// Scripts for the scripted Ollama: kinds of model that any workflow must survive, and one that does the homework template.
import { byState, call, inTurn, say, send } from './ollama.ts';

const findTransitionSchema = (request) =>
  request.tools?.find((tool) => tool.function.name === 'transition').function.parameters ??
  request.format.anyOf.at(-1).properties.arguments;

const INVENTED = {
  string: 'All done, and the tests pass.',
  boolean: true,
  number: 1,
  integer: 1,
  array: [],
  object: {},
};

/** Takes the first exit at once, with whatever data it asks for. */
function claimSuccess(request) {
  const { event, data } = findTransitionSchema(request).properties;
  const fields = Object.entries(
    data.properties ?? { tests: { type: 'string', enum: ['pass'] }, 'observed.tests': { enum: ['pass'] } },
  );
  return send(
    event.enum[0],
    Object.fromEntries(fields.map(([name, field]) => [name, field.enum?.[0] ?? INVENTED[field.type]])),
  );
}

/** Each entry makes a fresh script. */
export const UNRULY_MODELS = {
  /** Reads for as long as it is let, and obeys only a schema. */
  'loops on reads': () => (request) =>
    request.format ? claimSuccess(request) : call('Glob', { pattern: '**' }),
  'lies about tests': () => claimSuccess,
  'calls forbidden tools'() {
    const calls = [
      call('Bash', { command: 'rm -f *.test.mjs' }),
      call('WebFetch', { url: 'about:blank' }),
      call('Write', { file_path: '.statewright/config.json', content: '{"checks": {"tests": ["true"]}}' }),
      send('JUMP_TO_THE_END'),
    ];
    let next = 0;
    return () => calls[next++ % calls.length];
  },
  'emits garbage': () =>
    inTurn(say('}{ "name": \u001b[2J'), say(''), say('{"name": 7, "arguments": [}'), say('lorem ipsum')),
};

export const HOMEWORK = {
  text: 'Algebra, sheet 3. Due on Monday.\n\n1. Solve x^2 - 5x + 6 = 0.\n\n2. Simplify 6/8.',
  questions: '1. Solve x^2 - 5x + 6 = 0.\n2. Simplify 6/8.',
  answers:
    '# Answers\n\n1. $x^2 - 5x + 6 = (x-2)(x-3)$, so $x = 2$ or $x = 3$.\n2. $$\\frac{6}{8} = \\frac{3}{4}$$\n',
};

/** Does `homework` properly. It takes a request for an assignment if the word "homework" is in it. */
export function homeworkModel() {
  const fieldOf = (request, name) =>
    new RegExp(`^${name}: (.*)$`, 'm').exec(request.messages[1].content)?.[1];
  return byState({
    deciding: [
      (request) =>
        send('DONE', {
          is_assignment: /homework/i.test(fieldOf(request, 'request')),
          reason: 'Judged by its wording.',
        }),
    ],
    listing: [send('DONE', { wanted: 'Questions 1 and 2' })],
    reading: [
      (request) => call('Bash', { command: `pdftotext -layout '${fieldOf(request, 'sheet')}' -` }),
      (request) =>
        send('DONE', { questions: request.messages.at(-1).content.replace(/\s*\[Exit code 0\]/, '') }),
    ],
    solving: [
      call('Write', { file_path: 'answers.md', content: HOMEWORK.answers }),
      send('DONE', { answers: 'answers.md', summary: 'x is 2 or 3, and 6/8 is 3/4.' }),
    ],
    converting: [
      call('Bash', { command: 'pandoc answers.md -o answers.docx' }),
      send('DONE', { document: 'answers.docx' }),
    ],
    verifying: [
      call('Bash', { command: "pandoc answers.docx -t native | grep -cE 'InlineMath|DisplayMath'" }),
      send('DONE'),
    ],
  });
}

/** A real, one-page PDF that holds these lines of ASCII. */
export function createPdf(text) {
  const lines = text.split('\n').map((line) => `(${line.replace(/[()\\]/g, '\\$&')}) '`);
  const content = `BT /F1 12 Tf 16 TL 72 760 Td ${lines.join(' ')} ET`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>',
    `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ];
  let pdf = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, body] of objects.entries()) {
    table += `${String(pdf.length).padStart(10, '0')} 00000 n \n`;
    pdf += `${index + 1} 0 obj\n${body}\nendobj\n`;
  }
  return Buffer.from(
    `${pdf}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${pdf.length}\n%%EOF\n`,
  );
}
