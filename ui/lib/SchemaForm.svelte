<!--
@component The fields of a JSON Schema.
Make the form with `new Form(schema)` from `form/draft.svelte`, and get its JSON text with `form.read()`.
-->
<script lang="ts">
  import Button from "./Button.svelte";
  import type { Form } from "./form/draft.svelte";
  import DraftField from "./form/DraftField.svelte";

  /** `raw` offers to edit the whole as JSON. */
  const { form, raw = false }: { form: Form; raw?: boolean } = $props();
  const json = $derived(form.root.shape.kind === "json");
</script>

<div class="stack">
  <DraftField draft={form.root} label={json ? "JSON" : "Value"} bare />
  {#if raw && form.shape.kind !== "json"}
    <div>
      <Button variant="quiet" small onclick={() => form.toggle()}>{json ? "Edit as fields" : "Edit as JSON"}</Button>
    </div>
  {/if}
</div>
