import {
  receiptEnvelope,
  receiptStatement,
  type ReceiptEnvelope,
  type ReceiptStatement,
} from '@statewright/api';
import { encodeForSigning } from '@statewright/api/receipts';
import { parseJson } from '@statewright/client';
import { createPublicKey, verify, type KeyObject } from 'node:crypto';

/** A receipt that has the right shape. Nothing in it can be believed before `isSignedBy` says so. */
export interface Receipt {
  envelope: ReceiptEnvelope;
  statement: ReceiptStatement;
}

export function openEnvelope(value: unknown): Receipt | undefined {
  const { data: envelope } = receiptEnvelope.safeParse(value);
  const payload = envelope && parseJson(Buffer.from(envelope.payload, 'base64').toString());
  const { data: statement } = receiptStatement.safeParse(payload);
  return envelope && statement && { envelope, statement };
}

export const getTestedTree = ({ statement }: Receipt): string => statement.subject[0].digest.gitTree;

/** Every public key in a PEM file. After a rotation it holds several. */
export function parsePublicKeys(text: string, source: string): KeyObject[] {
  const blocks = text.match(/-----BEGIN PUBLIC KEY-----[^-]*-----END PUBLIC KEY-----/g) ?? [];
  try {
    const keys = blocks.map((block) => createPublicKey(block.replace(/^[ \t]+/gm, '')));
    if (keys.length > 0 && keys.every((key) => key.asymmetricKeyType === 'ed25519')) return keys;
  } catch {
    // OpenSSL's own message names only its decoder.
  }
  throw new Error(
    `${source} holds no Ed25519 public key in PEM. "statewright receipt --public-key" prints one.`,
  );
}

export function isSignedBy({ envelope: { payload, signatures } }: Receipt, keys: KeyObject[]): boolean {
  const message = encodeForSigning(Buffer.from(payload, 'base64'));
  return signatures.some(({ sig }) =>
    keys.some((key) => verify(null, message, key, Buffer.from(sig, 'base64'))),
  );
}
