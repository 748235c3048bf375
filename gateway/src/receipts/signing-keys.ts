import { generateKeyPairSync, hash, sign } from 'node:crypto';
import type { Identity, ReceiptEnvelope, ReceiptKey, ReceiptStatement } from '@statewright/api';
import { encodeForSigning, PAYLOAD_TYPE } from '@statewright/api/receipts';
import { isoTime } from '../ids.ts';
import type { Infrastructure } from '../infrastructure.ts';
import { auditWrite } from '../people/audit.ts';
import { Table, type Store } from '../store/index.ts';

/** It lives in the store, so a backup holds it. A retired key keeps only its public half. */
type KeyRecord = ReceiptKey & { private_key?: string };

const keyTable = new Table<KeyRecord>('receipt_keys');

const toPublicKey = ({ private_key, ...key }: KeyRecord): ReceiptKey => key;

function generateKey(): KeyRecord {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  return {
    id: hash('sha256', publicKey.export({ type: 'spki', format: 'der' })),
    public_key: String(publicKey.export({ type: 'spki', format: 'pem' })),
    private_key: String(privateKey.export({ type: 'pkcs8', format: 'pem' })),
    created_at: isoTime(),
    retired_at: null,
  };
}

const readKeys = async (store: Store): Promise<KeyRecord[]> =>
  (await store.all(keyTable)).sort((a, b) => b.created_at.localeCompare(a.created_at));

export const listReceiptKeys = async (store: Store): Promise<ReceiptKey[]> =>
  (await readKeys(store)).map(toPublicKey);

/** Made at the first start, so that every backup has one. */
export async function ensureReceiptKey({ store }: Infrastructure): Promise<void> {
  if (!(await store.first(keyTable))) await store.commit(keyTable.create(generateKey()));
}

export const rotateReceiptKey = ({ store, locks }: Infrastructure, by: Identity): Promise<ReceiptKey> =>
  locks.withLock('receipt-keys', async () => {
    const key = generateKey();
    const retired = (await readKeys(store))
      .filter(({ retired_at }) => !retired_at)
      .map((old) => keyTable.update({ ...toPublicKey(old), retired_at: key.created_at }));
    await store.commit(...retired, keyTable.create(key), auditWrite(by, 'receipt_key.rotated', key.id));
    return toPublicKey(key);
  });

export async function signReceipt(store: Store, statement: ReceiptStatement): Promise<ReceiptEnvelope> {
  const key = (await readKeys(store)).find(({ private_key }) => private_key);
  if (!key?.private_key) throw new Error('The store has no key to sign receipts with.');
  const payload = Buffer.from(JSON.stringify(statement));
  const sig = sign(null, encodeForSigning(payload), key.private_key).toString('base64');
  return {
    payloadType: PAYLOAD_TYPE,
    payload: payload.toString('base64'),
    signatures: [{ keyid: key.id, sig }],
  };
}
