export interface HttpResponse {
  status: number;
  text: string;
}

const LINE_END = '\r\n';
const HEAD_END = '\r\n\r\n';
const NOT_HTTP = 'the answer is not HTTP';

/** Reads one HTTP/1.1 response. Its bytes are given as Latin-1 text, in which one character is one byte. */
export class ResponseParser {
  /** Whether the connection can carry another request after this response. */
  keepsAlive = false;
  #unread = '';
  #body = '';
  #status: number | undefined;
  /** The body's length, or else how it ends. */
  #framing: number | 'chunked' | 'until closed' = 0;

  /** Gives the response once it is whole. Throws if the bytes are not HTTP. */
  push(bytes: string): HttpResponse | undefined {
    this.#unread += bytes;
    while (this.#status === undefined) if (!this.#readHead()) return undefined;
    if (this.#framing === 'chunked') return this.#readChunks() ? this.#finish(this.#status) : undefined;
    if (this.#framing === 'until closed' || this.#unread.length < this.#framing) return undefined;
    this.#body = this.#take(this.#framing);
    return this.#finish(this.#status);
  }

  /** Gives the response, if the end of the connection is what completes it. */
  close(): HttpResponse | undefined {
    if (this.#status === undefined || this.#framing !== 'until closed') return undefined;
    this.#body = this.#take(this.#unread.length);
    return this.#finish(this.#status);
  }

  #take(length: number): string {
    const taken = this.#unread.slice(0, length);
    this.#unread = this.#unread.slice(length);
    return taken;
  }

  #readHead(): boolean {
    if (!'HTTP/1.'.startsWith(this.#unread.slice(0, 7))) throw new Error(NOT_HTTP);
    const end = this.#unread.indexOf(HEAD_END);
    if (end < 0) return false;
    const head = this.#take(end + HEAD_END.length).toLowerCase();
    const status = Number(head.slice(9, 12));
    // The real response follows an interim one.
    if (status < 200) return true;
    const readField = (name: string): string | undefined => {
      const at = head.indexOf(`\n${name}:`);
      return at < 0 ? undefined : head.slice(at + name.length + 2, head.indexOf('\r', at));
    };
    const length = status === 204 || status === 304 ? '0' : readField('content-length');
    if (status !== 204 && readField('transfer-encoding')?.includes('chunked')) this.#framing = 'chunked';
    else this.#framing = length === undefined ? 'until closed' : Number(length);
    if (Number.isNaN(status) || !(Number(length ?? 0) >= 0)) throw new Error(NOT_HTTP);
    this.#status = status;
    this.keepsAlive = head.startsWith('http/1.1') && !readField('connection')?.includes('close');
    return true;
  }

  /** True after the last chunk. */
  #readChunks(): boolean {
    for (;;) {
      const sizeEnd = this.#unread.indexOf(LINE_END);
      if (sizeEnd < 0) return false;
      const size = parseInt(this.#unread.slice(0, sizeEnd), 16);
      if (!(size >= 0)) throw new Error(NOT_HTTP);
      if (size === 0) {
        const end = this.#unread.indexOf(HEAD_END);
        if (end >= 0) this.#take(end + HEAD_END.length);
        return end >= 0;
      }
      const start = sizeEnd + LINE_END.length;
      if (this.#unread.length < start + size + LINE_END.length) return false;
      this.#body += this.#take(start + size + LINE_END.length).slice(start, start + size);
    }
  }

  #finish(status: number): HttpResponse {
    this.keepsAlive &&= this.#unread === '' && this.#framing !== 'until closed';
    return { status, text: Buffer.from(this.#body, 'latin1').toString() };
  }
}
