<script lang="ts">
  import Unplug from "@lucide/svelte/icons/unplug";
  import Button from "../lib/Button.svelte";
  import Checkbox from "../lib/Checkbox.svelte";
  import ClassChip from "../lib/ClassChip.svelte";
  import { BUILT_IN_CLASSES } from "../lib/classes";
  import { count } from "../lib/format";
  import type { AppAccess, AppView } from "../lib/generated/host";
  import { visible } from "../lib/hidden";
  import { host } from "../lib/host";
  import { toggled } from "../lib/lists";
  import Notice from "../lib/Notice.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import { UserSettings } from "../settings/settings.svelte";
  import Action from "../shell/Action.svelte";
  import { messages } from "../shell/messages.svelte";
  import Page from "../shell/Page.svelte";
  import { href } from "../shell/route.svelte";
  import Section from "../shell/Section.svelte";
  import Setting from "../shell/Setting.svelte";
  import { servers } from "../shell/state.svelte";
  import TaskDialog from "../shell/TaskDialog.svelte";
  import AppTools from "./AppTools.svelte";
  import { changes, draftOf, MOST_TOOLS, type Draft } from "./draft.svelte";

  const { app }: { app: AppView } = $props();

  const settings = new UserSettings();
  const draft: Draft = $derived(draftOf(app));
  const everyId: string[] = $derived(servers.value?.map(({ id }) => id) ?? []);
  const given: string[] = $derived(draft.access.servers ?? everyId);
  const holds: number[] = $derived([...new Set([10, 25, 45, 110, 290, app.settings.holdS])].sort((a, b) => a - b));
  // A secret is allowed one value at a time, never as a class.
  const classes: string[] = $derived(
    [...BUILT_IN_CLASSES, ...(settings.value?.classes.map(({ name }) => name) ?? [])].filter(
      (name) => name !== "secret",
    ),
  );
  let expanded: string | undefined = $state();
  let disconnecting: boolean = $state(false);

  const change = (fields: Partial<Draft>): void => void (changes[app.id] = { ...changes[app.id], ...fields });
  const access = (fields: Partial<AppAccess>): void => change({ access: { ...draft.access, ...fields } });

  async function save(): Promise<void> {
    const [{ id }, { name, ...settings }] = [app, draft];
    await host("edit_app", { id, name: name.trim(), settings });
    changes[id] = undefined;
    messages.say("Saved.");
  }
</script>

<Page title={app.name} back={{ href: href("apps"), label: "Apps" }}>
  {#snippet actions()}
    <Button variant="danger" icon={Unplug} onclick={() => (disconnecting = true)}>Disconnect</Button>
  {/snippet}
  {#if app.tools > MOST_TOOLS}
    <Notice tone="warning">
      It is offered {count(app.tools, "tool")}, and many apps fail past {MOST_TOOLS}. Leave out some servers or tools
      below.
    </Notice>
  {/if}
  <div class="card rows">
    <Setting name="Name" about="What the pop-up and Activity call it.">
      <input aria-label="Name" bind:value={() => draft.name, (name) => change({ name })} />
    </Setting>
    <Setting
      name="Hold a call for"
      about="If you have not answered by then, the app is told to call again. Keep it under the app’s own time limit."
    >
      <select aria-label="Hold a call for" bind:value={() => draft.holdS, (holdS) => change({ holdS })}>
        {#each holds as seconds (seconds)}<option value={seconds}>{count(seconds, "second")}</option>{/each}
      </select>
    </Setting>
  </div>
  <Section
    title="What it may receive without asking"
    about="Any other class in a result asks you first. Secrets always do."
  >
    <div class="card padded classes">
      {#each classes as name (name)}
        <Checkbox
          bind:checked={
            () => draft.access.classes.includes(name),
            (on) => access({ classes: toggled(draft.access.classes, name, on) })
          }
        >
          <ClassChip {name} />
        </Checkbox>
      {/each}
    </div>
  </Section>
  <Section title="Servers and tools">
    <ul class="card rows">
      <li class="row">
        <Checkbox bind:checked={() => draft.access.servers === null, (on) => access({ servers: on ? null : everyId })}>
          Every server, those that I add later too
        </Checkbox>
      </li>
      {#each servers.value ?? [] as { id, name, tools } (id)}
        <li>
          <div class="row">
            <div class="grow">
              <Checkbox bind:checked={() => given.includes(id), (on) => access({ servers: toggled(given, id, on) })}>
                <SafeText text={name} />
              </Checkbox>
            </div>
            <Button
              variant="quiet"
              small
              label="Choose among {count(tools, 'tool')} of {visible(name)}"
              aria-expanded={expanded === id}
              disabled={tools === 0 || !given.includes(id)}
              onclick={() => (expanded = expanded === id ? undefined : id)}
            >
              Choose among {count(tools, "tool")}
            </Button>
          </div>
          {#if expanded === id && given.includes(id)}
            <div class="tools">
              <AppTools {id} hidden={draft.hiddenTools} hide={(hiddenTools) => change({ hiddenTools })} />
            </div>
          {/if}
        </li>
      {/each}
    </ul>
  </Section>
  {#if changes[app.id]}
    <div class="card row unsaved">
      <span class="grow" role="status">You have unsaved changes.</span>
      <Button onclick={() => (changes[app.id] = undefined)}>Discard</Button>
      <Action variant="primary" run={save}>Save</Action>
    </div>
  {/if}
</Page>

{#if disconnecting}
  <TaskDialog
    title="Disconnect {app.name}?"
    action="Disconnect"
    danger
    run={() => host("disconnect_app", { id: app.id })}
    onclose={() => (disconnecting = false)}
  >
    <p>
      Its token stops working and its grants are deleted. If you switched it over, undo that to give it its own servers
      back.
    </p>
  </TaskDialog>
{/if}

<style>
  .classes {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(11rem, 100%), 1fr));
    gap: 0.35rem;
  }
  .tools {
    padding: 0 1rem 0.75rem 2.65rem;
  }
  .unsaved {
    position: sticky;
    bottom: 0.75rem;
    box-shadow: var(--shadow);
  }
</style>
