export function downloadFile(fileName: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const downloadJson = (fileName: string, value: unknown): void =>
  downloadFile(fileName, new Blob([JSON.stringify(value, null, 2), '\n'], { type: 'application/json' }));
