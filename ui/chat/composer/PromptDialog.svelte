<!-- @component Asks for a prompt's arguments, and sends it. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { Form } from "../../lib/form/draft.svelte";
  import type { Prompt, PromptUse } from "../../lib/generated/chat";
  import SafeText from "../../lib/SafeText.svelte";
  import SchemaForm from "../../lib/SchemaForm.svelte";
  import { promptItem } from "../../runner/items";
  import TaskDialog from "../../shell/TaskDialog.svelte";

  interface Props {
    prompt: Prompt;
    run: (use: PromptUse) => Promise<void>;
    onclose: () => void;
  }

  const { prompt, run, onclose }: Props = $props();
  const form = new Form(untrack(() => promptItem(prompt).schema));
</script>

<TaskDialog
  title="/{prompt.name}"
  action="Send"
  valid={() => form.read() !== undefined}
  run={() => run({ name: prompt.name, arguments: JSON.parse(form.read() ?? "{}") })}
  {onclose}
>
  {#if prompt.description}<p class="muted"><SafeText text={prompt.description} /></p>{/if}
  <SchemaForm {form} />
</TaskDialog>
