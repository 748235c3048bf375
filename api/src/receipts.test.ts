import { expect, it } from 'vitest';
import { normalizeRemote } from './receipts.ts';

it.each([
  'https://example.com/team/shop.git',
  'https://user:p@ss/word@example.com:8443/Team/Shop/',
  'https://example.com/team/shop?token=secret',
  'ssh://git@example.com:2222/team/shop.git',
  'git@example.com:team/shop.git',
  'example.com/team/shop',
])('spells %s as its host and path alone', (address) => {
  expect(normalizeRemote(address)).toBe('example.com/team/shop');
});

it.each(['/srv/Shop.git', 'file:///srv/Shop.git', '/srv/Shop/.git'])(
  'keeps the case of the folder %s',
  (address) => {
    expect(normalizeRemote(address)).toBe('/srv/Shop');
  },
);
