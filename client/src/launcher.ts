// What the hook's launcher needs. Through the index, it would start by loading much of the client.
export { writeText } from './files.ts';
export { stateFolder } from './folders.ts';
export { errorMessage } from './json.ts';
