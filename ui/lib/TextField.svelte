<!-- @component A labelled text box. With `rows` it has several lines. -->
<script lang="ts">
  import Field from "./Field.svelte";

  interface Props {
    label: string;
    value: string;
    note?: string;
    hint?: string;
    error?: string;
    placeholder?: string;
    rows?: number;
    mono?: boolean;
    required?: boolean;
    type?: "text" | "password";
  }

  let { label, value = $bindable(), note, hint, error, rows, mono, type = "text", ...rest }: Props = $props();

  // What is typed here may be a secret or a command: the system must not remember, check or "correct" it.
  const verbatim = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: false } as const;
</script>

<Field {label} {note} {hint} {error}>
  {#snippet children(control)}
    {#if rows}
      <textarea {...control} {...verbatim} {...rest} {rows} class={{ mono }} bind:value></textarea>
    {:else}
      <input {...control} {...verbatim} {...rest} {type} class={{ mono }} bind:value />
    {/if}
  {/snippet}
</Field>
