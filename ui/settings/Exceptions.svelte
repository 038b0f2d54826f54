<!-- @component What the user said need not ask: public sources and harmless values. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import Trash from "@lucide/svelte/icons/trash-2";
  import Button from "../lib/Button.svelte";
  import Field from "../lib/Field.svelte";
  import { relative } from "../lib/format";
  import type { Harmless, PublicSource } from "../lib/generated/host";
  import { visible } from "../lib/hidden";
  import Paged from "../lib/Paged.svelte";
  import TextField from "../lib/TextField.svelte";
  import Action from "../shell/Action.svelte";
  import Section from "../shell/Section.svelte";
  import Setting from "../shell/Setting.svelte";
  import { servers } from "../shell/state.svelte";
  import TaskDialog from "../shell/TaskDialog.svelte";
  import type { UserSettings } from "./settings.svelte";

  interface Props {
    settings: UserSettings;
    sources: PublicSource[];
    harmless: Harmless[];
  }

  const { settings, sources, harmless }: Props = $props();
  let adding: boolean = $state(false);
  let server: string | undefined = $state();
  let place: string = $state("");

  function nameOf(id: string): string {
    return servers.value?.find((known) => known.id === id)?.name ?? "A removed server";
  }

  async function add(): Promise<void> {
    if (server) await settings.setPublic({ server, place: place.trim() || null }, true);
    place = "";
  }

  function forget(key: string): Promise<void> {
    return settings.change(({ harmless }) => ({ harmless: harmless.filter((other) => other.key !== key) }));
  }
</script>

<Section title="Public sources" about="Text from these may be quoted anywhere. Anything sensitive in it still asks.">
  {#snippet actions()}
    <Button small icon={Plus} disabled={!servers.value?.length} onclick={() => (adding = true)}>Add source</Button>
  {/snippet}
  <div class="card rows">
    {#each sources as source, index (index)}
      {const name = $derived(nameOf(source.server))}
      <Setting {name} about={source.place ?? "The whole server"}>
        <Action
          variant="quiet"
          small
          icon={Trash}
          label="Stop treating {visible(source.place ?? name)} as public"
          run={() => settings.setPublic(source, false)}
        />
      </Setting>
    {:else}
      <p class="row muted">None. Every source counts as private.</p>
    {/each}
  </div>
</Section>

<Section
  title="Harmless values"
  about="Single values that you marked in the pop-up. Assent keeps a fingerprint of each, not the value."
>
  <Paged items={harmless} size={10}>
    {#snippet children(page)}
      <div class="card rows">
        {#each page as { key, kind, marked } (key)}
          <Setting name="Looked like: {kind}" about="Marked {relative(marked)}">
            <Action variant="quiet" small icon={Trash} label="Ask about this {kind} again" run={() => forget(key)} />
          </Setting>
        {:else}
          <p class="row muted">None. If the pop-up marks something that is not sensitive, call it harmless there.</p>
        {/each}
      </div>
    {/snippet}
  </Paged>
</Section>

{#if adding}
  <TaskDialog title="Add a public source" action="Add" run={add} onclose={() => (adding = false)}>
    <Field label="Server">
      {#snippet children(control)}
        <select {...control} bind:value={server}>
          {#each servers.value ?? [] as { id, name } (id)}<option value={id}>{visible(name)}</option>{/each}
        </select>
      {/snippet}
    </Field>
    <TextField
      label="Folder, repository or channel"
      note="optional"
      hint="Leave it empty for the whole server."
      bind:value={place}
    />
  </TaskDialog>
{/if}
