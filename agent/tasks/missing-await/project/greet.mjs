export async function greet(id, loadUser) {
  const user = loadUser(id);
  return `Hello, ${user.name}`;
}
