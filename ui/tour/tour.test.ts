import { party, row } from "../shell/test/data";
import { empty, ordinary } from "../shell/test/profiles";
import { expect, failed, test, type MainWindow } from "../shell/test/window";

const NOTE = "Card: 4111 1111 1111 1111";

async function reachTheSend(main: MainWindow, send: () => Promise<unknown>): Promise<void> {
  const { page } = main.desktop;
  main.host({
    start_tour: () => ({ notes: { id: "notes", name: "Notes" }, outbox: { id: "outbox", name: "Outbox" } }),
    run_as_text: async ({ id }) =>
      JSON.stringify({ content: [{ type: "text", text: id === "notes" ? NOTE : await send() }] }),
    end_tour: () => main.change({ overview: empty().overview }),
  });
  await main.open("home", { ...empty(), overview: { ...empty().overview, tour: true } });
  await page.getByRole("button", { name: "Start the samples" }).click();
  await page.getByRole("button", { name: "Read the note" }).click();
  await expect(page.getByText(NOTE)).toBeVisible();
  await page.getByRole("button", { name: "Send the note" }).click();
}

test("the tour sends the note it read, waits for the pop-up and shows the flow", async ({ main, desktop, page }) => {
  let allow = (): void => undefined;
  const allowed = new Promise<void>((resolve) => (allow = resolve));
  await reachTheSend(main, () => allowed);
  await main.change({ overview: { ...main.profile.overview, waiting: 1 } });
  await expect(page.getByText("Waiting for your answer in the pop-up")).toBeVisible();
  await desktop.expectAccessible();
  expect(main.calls("run_as_text")[1]).toMatchObject({
    id: "outbox",
    run: { arguments: expect.stringContaining(NOTE) },
  });

  main.profile.flows = ordinary().flows;
  allow();
  await expect(page.getByRole("button", { name: "Class: Financial" })).toBeVisible();
  await page.getByRole("button", { name: "Connect my apps" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Apps");
  expect(main.calls("end_tour")).toEqual([{ keep: false }]);
});

test("a denial ends the tour well, but a fault is shown as one", async ({ main, page }) => {
  await reachTheSend(main, () => Promise.reject(failed("It was not sent.")));
  await expect(page.getByRole("alert")).toHaveText("It was not sent.");
  main.profile.rows = [row(1, { recipient: party("Outbox"), decision: "denied" })];
  await page.getByRole("button", { name: "Send the note" }).click();
  await expect(page.getByRole("heading", { name: "You said no" })).toBeVisible();
});
