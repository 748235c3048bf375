import { expect, it, onTestFinished, vi } from 'vitest';
import { sharedGateway } from '../testing/shared.ts';

const team = sharedGateway();

const makeCode = () => team.admin.request('POST /api/setup-codes', { body: { name: 'laptop' } });
const redeem = ({ code }) => team.as(undefined).request('POST /api/setup-codes/redeem', { body: { code } });

it('gives the key of a setup code to one of two who ask at once', async () => {
  const issued = await makeCode();
  const answers = await Promise.allSettled([redeem(issued), redeem(issued)]);
  const keys = answers.flatMap(({ value }) => value?.key ?? []);
  expect(keys).toHaveLength(1);
  expect(await team.as(keys[0]).request('GET /api/me')).toMatchObject({ id: issued.id, role: 'agent' });
});

it('refuses a setup code whose key is revoked, and one that has expired', async () => {
  const [revoked, expired] = [await makeCode(), await makeCode()];
  await team.admin.request('DELETE /api/keys/:id', { params: { id: revoked.id } });
  await expect(redeem(revoked)).rejects.toThrow('has been used or has expired');
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.parse(expired.expires_at) + 1);
  onTestFinished(() => clock.mockRestore());
  await expect(redeem(expired)).rejects.toThrow('has been used or has expired');
});
