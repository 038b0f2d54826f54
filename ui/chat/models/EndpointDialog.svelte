<script lang="ts">
  import { untrack } from "svelte";
  import Field from "../../lib/Field.svelte";
  import { host } from "../../lib/host";
  import TextField from "../../lib/TextField.svelte";
  import TaskDialog from "../../shell/TaskDialog.svelte";
  import { type EndpointDraft, FORMATS } from "./providers";

  const { draft, onclose }: { draft: EndpointDraft; onclose: () => void } = $props();

  const { id, name, endpoint } = untrack(() => draft);
  const fields = $state({ name, ...endpoint, key: endpoint.key ?? "" });

  function save(): Promise<string> {
    const { name, format, url, key } = fields;
    return host("save_model", { id, name, endpoint: { format, url, key: key || null } });
  }
</script>

<TaskDialog title={id ? "Edit endpoint" : "Add an endpoint"} action={id ? "Save" : "Add"} run={save} {onclose}>
  <TextField label="Name" bind:value={fields.name} />
  <Field label="Format">
    {#snippet children(control)}
      <select {...control} bind:value={fields.format}>
        {#each Object.entries(FORMATS) as [value, words] (value)}<option {value}>{words}</option>{/each}
      </select>
    {/snippet}
  </Field>
  <TextField label="Address" mono placeholder="http://127.0.0.1:8080/v1" bind:value={fields.url} />
  <TextField
    label="Key"
    type="password"
    hint="Kept in your keychain, and sent only to this address. A server on this computer usually needs none."
    bind:value={fields.key}
  />
</TaskDialog>
