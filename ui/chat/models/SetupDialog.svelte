<!-- @component Chooses one chat's model and servers. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Checkbox from "../../lib/Checkbox.svelte";
  import Field from "../../lib/Field.svelte";
  import type { Setup } from "../../lib/generated/chat";
  import type { ModelView } from "../../lib/generated/host";
  import { visible } from "../../lib/hidden";
  import { Live } from "../../lib/live.svelte";
  import Notice from "../../lib/Notice.svelte";
  import SafeText from "../../lib/SafeText.svelte";
  import { href } from "../../shell/route.svelte";
  import { servers } from "../../shell/state.svelte";
  import TaskDialog from "../../shell/TaskDialog.svelte";
  import { chats } from "../commands";

  interface Props {
    id: string;
    setup: Setup;
    endpoints: ModelView[];
    /** The chat has messages. */
    begun: boolean;
    onclose: () => void;
  }

  const { id, setup, endpoints, begun, onclose }: Props = $props();

  const listId = $props.id();
  const before: Setup = untrack(() => setup);
  let endpoint: string | undefined = $state(
    untrack(() => (endpoints.find(({ id }) => id === before.endpoint) ?? endpoints[0])?.id),
  );
  let model: string = $derived(endpoint === before.endpoint ? before.model : "");
  let chosen: string[] | null = $state.raw(before.servers);
  let checked: boolean = $state(false);
  const all: string[] = $derived((servers.value ?? []).map(({ id }) => id));

  const names = new Live(async () => {
    const asked = endpoint;
    const list = asked ? await chats("model_names", { endpoint: asked }) : [];
    if (asked === endpoint && list.length === 1) model ||= list[0] ?? "";
    return list;
  });
  const listed: string[] = $derived(names.loading || names.failure ? [] : (names.value ?? []));

  function toggle(server: string, on: boolean): void {
    const next = all.filter((id) => (id === server ? on : (chosen ?? all).includes(id)));
    chosen = next.length === all.length ? null : next;
  }

  function valid(): boolean {
    checked = true;
    return Boolean(endpoint && model.trim());
  }

  const save = (): Promise<null> =>
    chats("set_up", { id, setup: { endpoint: endpoint ?? null, model, servers: chosen } });
</script>

<TaskDialog title="Model and servers" action="Use" {valid} run={save} {onclose}>
  <Field label="Endpoint" error={checked && !endpoint ? "Add an endpoint first." : undefined}>
    {#snippet children(control)}
      <select {...control} bind:value={endpoint}>
        {#each endpoints as { id, name } (id)}<option value={id}>{visible(name)}</option>{/each}
      </select>
    {/snippet}
  </Field>
  <Field
    label="Model"
    hint={names.failure ? `${names.failure.message} You can still type a name.` : undefined}
    error={checked && !model.trim() ? "Choose a model, or type its name." : undefined}
  >
    {#snippet children(control)}
      <input {...control} autocomplete="off" spellcheck="false" placeholder="Pick or type a name" bind:value={model} />
    {/snippet}
  </Field>
  {#if listed.length > 1}
    {const fitting = $derived(listed.includes(model) ? listed : listed.filter((name) => name.includes(model.trim())))}
    <fieldset class="names card" aria-label="Models at this endpoint">
      {#each fitting.slice(0, 200) as name, index (index)}
        <label><input type="radio" name={listId} value={name} bind:group={model} /><SafeText text={name} /></label>
      {:else}
        <p class="muted">The endpoint lists no such model.</p>
      {/each}
    </fieldset>
  {/if}
  <p class="small"><a href={href("chat", "models")}>Add or edit endpoints</a></p>
  {#if begun && endpoint !== before.endpoint}
    <Notice>
      The next message takes this whole chat to the new endpoint. Assent asks first if it holds anything new.
    </Notice>
  {/if}
  <fieldset class="stack tight">
    <legend>Servers that the model may use</legend>
    {#each servers.value ?? [] as server (server.id)}
      <Checkbox bind:checked={() => (chosen ?? all).includes(server.id), (on) => toggle(server.id, on)}>
        <SafeText text={server.name} />
      </Checkbox>
    {:else}
      <p class="muted">You have no servers yet. The model can still talk.</p>
    {/each}
  </fieldset>
</TaskDialog>

<style>
  .names {
    max-height: 10rem;
    padding: 0.3rem 0.6rem;
    overflow-y: auto;
  }
  label {
    display: flex;
    gap: 0.5rem;
    align-items: center;
    min-height: 1.8rem;
  }
</style>
