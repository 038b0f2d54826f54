<!-- @component The model endpoints, and the two ways to get one. -->
<script lang="ts">
  import Cloud from "@lucide/svelte/icons/cloud";
  import Laptop from "@lucide/svelte/icons/laptop";
  import Search from "@lucide/svelte/icons/search";
  import Badge from "../../lib/Badge.svelte";
  import Button from "../../lib/Button.svelte";
  import { count } from "../../lib/format";
  import type { LocalEndpoint } from "../../lib/generated/chat";
  import type { ModelView } from "../../lib/generated/host";
  import { visible } from "../../lib/hidden";
  import { host } from "../../lib/host";
  import SafeText from "../../lib/SafeText.svelte";
  import Action from "../../shell/Action.svelte";
  import Page from "../../shell/Page.svelte";
  import TaskDialog from "../../shell/TaskDialog.svelte";
  import { chats } from "../commands";
  import EndpointDialog from "./EndpointDialog.svelte";
  import { draft, type EndpointDraft, FORMATS, PROVIDERS } from "./providers";

  const { endpoints }: { endpoints: ModelView[] } = $props();

  let editing: EndpointDraft | undefined = $state.raw();
  let removing: ModelView | undefined = $state.raw();
  let found: LocalEndpoint[] | undefined = $state.raw();
</script>

<Page
  title={endpoints.length ? "Models" : "Chat needs a model"}
  about={endpoints.length
    ? "A model is a recipient like any other: Assent asks before it sees something new."
    : "Run one on this computer or use a provider. The rest of Assent works without one."}
>
  {#if endpoints.length}
    <ul class="card rows">
      {#each endpoints as model (model.id)}
        <li class="row">
          <div class="grow">
            <strong class="truncate"><SafeText text={model.name} /></strong>
            <span class="truncate muted small">
              {FORMATS[model.endpoint.format]} · <SafeText text={model.endpoint.url} />
            </span>
          </div>
          {#if model.access.contained}<Badge tone="good" icon={Laptop}>Contained</Badge>{/if}
          <Button small label="Edit {visible(model.name)}" onclick={() => (editing = model)}>Edit</Button>
          <Button small label="Remove {visible(model.name)}" onclick={() => (removing = model)}>Remove</Button>
        </li>
      {/each}
    </ul>
  {/if}

  <section class="card padded stack">
    <h2 class="cluster"><Laptop aria-hidden={true} />On this computer</h2>
    <p class="muted">
      Nothing leaves your computer, and no account is needed. Install Ollama, LM Studio or llama.cpp, load a model that
      can use tools, and start its server.
    </p>
    <div>
      <Action icon={Search} run={async () => (found = await chats("find_local"))}>Look on this computer</Action>
    </div>
    <div class={["stack tight", { "visually-hidden": !found }]} role="status">
      {#each found ?? [] as { name, url, models } (url)}
        <div class="cluster well">
          <p class="grow"><strong>{name}</strong> <span class="muted">{url} · {count(models.length, "model")}</span></p>
          {#if endpoints.some(({ endpoint }) => endpoint.url === url)}
            <Badge tone="good">Added</Badge>
          {:else}
            <Action small variant="primary" run={() => host("save_model", draft(name, "openai", url))}>
              Add {name}
            </Action>
          {/if}
        </div>
      {/each}
      {#if found?.length === 0}
        <p>Nothing answered on ports 11434, 1234 or 8080. For a server on another port, choose “Other” below.</p>
      {/if}
    </div>
  </section>

  <section class="card padded stack">
    <h2 class="cluster"><Cloud aria-hidden={true} />With a provider</h2>
    <p class="muted">
      Make an API key in the provider's console, and paste it here. Your chats then go to that provider.
    </p>
    <div class="cluster">
      {#each PROVIDERS as provider (provider.name)}
        <Button onclick={() => (editing = provider)}>{provider.name}</Button>
      {/each}
      <Button onclick={() => (editing = draft("", "openai", ""))}>Other</Button>
    </div>
  </section>
</Page>

{#if editing}
  <EndpointDialog draft={editing} onclose={() => (editing = undefined)} />
{:else if removing}
  {const { id, name } = $derived(removing)}
  <TaskDialog
    title="Remove {name}?"
    action="Remove"
    danger
    run={() => host("remove_model", { id })}
    onclose={() => (removing = undefined)}
  >
    <p>Its key and grants are removed. Your chats stay, and can go on with another model.</p>
  </TaskDialog>
{/if}
