export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const heading = (scope, name) => scope.getByRole('heading', { name, exact: true });

/** Chooses from the menu of the row that is named `name`, or whose name begins so. */
export async function fromMenu(page, name, item) {
  await page
    .getByRole('button', { name: `More for ${name}` })
    .first()
    .click();
  await button(page, item).click();
}
