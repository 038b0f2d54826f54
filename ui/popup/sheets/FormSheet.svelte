<!-- @component A server asks the person to fill in a form. -->
<script lang="ts">
  import TextCursorInput from "@lucide/svelte/icons/text-cursor-input";
  import { tick, untrack } from "svelte";
  import { Form } from "../../lib/form/draft.svelte";
  import SchemaForm from "../../lib/SchemaForm.svelte";
  import Facts from "../frame/Facts.svelte";
  import type { SheetProps } from "../frame/question.svelte";
  import Quote from "../frame/Quote.svelte";
  import Sheet from "../frame/Sheet.svelte";
  import Who from "../frame/Who.svelte";
  import NotNow from "./NotNow.svelte";

  const { question, ask }: SheetProps<"form"> = $props();
  const form = new Form(untrack(() => ask.schema));

  async function choose(): Promise<void> {
    const json = form.read();
    if (json !== undefined) return question.answer({ type: "form", content: JSON.parse(json) });
    await tick();
    document.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }
</script>

<Sheet
  {question}
  icon={TextCursorInput}
  sentence="{ask.server.name} asks you to fill in a form"
  refusal="Decline"
  choices={[{ label: "Send answers", letters: "A", choose }]}
>
  <Facts>
    <dt>Asked by</dt>
    <dd><Who party={ask.server} /></dd>
    {#if ask.message.trim()}
      <dt>It says</dt>
      <dd><Quote text={ask.message} most={400} /></dd>
    {/if}
  </Facts>
  <div class="card padded"><SchemaForm {form} /></div>
  <p class="muted small">The server gets your answers. Never enter a password or a key here.</p>
  {#snippet extras()}<NotNow {question} />{/snippet}
</Sheet>
