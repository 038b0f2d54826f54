<!-- @component Picks a resource of one of the chat's servers. It is read when the message is sent. -->
<script lang="ts">
  import Button from "../../lib/Button.svelte";
  import Dialog from "../../lib/Dialog.svelte";
  import Field from "../../lib/Field.svelte";
  import { Form } from "../../lib/form/draft.svelte";
  import { matches } from "../../lib/format";
  import type { Attachment } from "../../lib/generated/chat";
  import type { ServerView } from "../../lib/generated/host";
  import { visible } from "../../lib/hidden";
  import { host } from "../../lib/host";
  import { Live } from "../../lib/live.svelte";
  import Loaded from "../../lib/Loaded.svelte";
  import Paged from "../../lib/Paged.svelte";
  import SafeText from "../../lib/SafeText.svelte";
  import SchemaForm from "../../lib/SchemaForm.svelte";
  import SearchBox from "../../lib/SearchBox.svelte";
  import { type Item, resourceItem, templateItem } from "../../runner/items";

  interface Props {
    servers: ServerView[];
    onattach: (attachment: Attachment) => void;
    onclose: () => void;
  }

  const { servers, onattach, onclose }: Props = $props();

  let picked: string | undefined = $state();
  let search: string = $state("");
  let template: { item: Item; form: Form } | undefined = $state.raw();
  const server: string | undefined = $derived(picked ?? servers[0]?.id);
  const listed = new Live(async () => {
    const id = server;
    const { resources, templates } = id ? await host("server_resources", { id }) : { resources: [], templates: [] };
    return { id, items: [...resources.map(resourceItem), ...templates.map(templateItem)] };
  });

  function attach(item: Item, json: string | undefined): void {
    const run = json === undefined ? undefined : item.run(json);
    if (run?.type !== "read" || !server) return;
    onattach({ server, uri: run.uri, name: item.kind === "template" ? run.uri : item.name });
    onclose();
  }

  function choose(item: Item): void {
    if (item.kind === "template") template = { item, form: new Form(item.schema) };
    else attach(item, "{}");
  }
</script>

<Dialog title="Attach a resource" {onclose} onsubmit={() => template && attach(template.item, template.form.read())}>
  {#if template}
    <p><code><SafeText text={template.item.key} /></code></p>
    <SchemaForm form={template.form} />
    <div><Button type="submit" variant="primary">Attach</Button></div>
  {:else if servers.length === 0}
    <p class="muted">Resources come from servers, and this chat has none.</p>
  {:else}
    <Field label="Server">
      {#snippet children(control)}
        <select {...control} value={server} onchange={(event) => (picked = event.currentTarget.value)}>
          {#each servers as { id, name } (id)}<option value={id}>{visible(name)}</option>{/each}
        </select>
      {/snippet}
    </Field>
    <div class="cluster"><SearchBox bind:value={search} label="Search resources" /></div>
    <Loaded live={listed}>
      {#snippet children({ id, items })}
        {const found = $derived(id === server ? items.filter((item) => matches(search, item.name, item.key)) : [])}
        <Paged items={found} size={20}>
          {#snippet children(page)}
            <ul class="rows">
              {#each page as item, index (index)}
                <li class="row">
                  <div class="grow">
                    <span class="truncate"><SafeText text={item.name} /></span>
                    <span class="truncate muted small"><SafeText text={item.key} /></span>
                  </div>
                  <Button small label="Attach {visible(item.name)}" onclick={() => choose(item)}>Attach</Button>
                </li>
              {:else}
                <li class="muted">{id === server ? "No resources found." : "Loading…"}</li>
              {/each}
            </ul>
          {/snippet}
        </Paged>
      {/snippet}
    </Loaded>
  {/if}
</Dialog>

<style>
  .row {
    padding-inline: 0;
  }
</style>
