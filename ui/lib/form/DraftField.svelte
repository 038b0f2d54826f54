<!-- @component The control for one draft, or the group for a list or object of them. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import Button from "../Button.svelte";
  import Checkbox from "../Checkbox.svelte";
  import Field from "../Field.svelte";
  import { visible } from "../hidden";
  import SafeText from "../SafeText.svelte";
  import TextField from "../TextField.svelte";
  import type { Draft } from "./draft.svelte";
  import DraftField from "./DraftField.svelte";
  import type { Option } from "./shape";

  /** `bare` leaves out the frame of the outermost object. */
  const { draft, label, bare = false }: { draft: Draft; label: string; bare?: boolean } = $props();

  const YES_NO: Option[] = [
    { label: "Yes", json: "true" },
    { label: "No", json: "false" },
  ];
  const EXAMPLES = new Map([
    ["email", "name@example.com"],
    ["uri", "https://example.com"],
    ["date", "2030-12-31"],
    ["date-time", "2030-12-31T09:00:00Z"],
  ]);
  const PROSE = /body|content|text|message|query|sql|code|description|prompt/i;

  const shape = $derived(draft.shape);
  const hint = $derived(shape.description.slice(0, 600));
  const note = $derived(draft.required ? undefined : "optional");
  const about = $derived({ label, hint, note, error: draft.error });

  const text = (): string => draft.text;
  const setText = (typed: string): void => void (draft.text = typed);

  function pick(json: string, on: boolean): void {
    draft.picked = on ? [...draft.picked, json] : draft.picked.filter((other) => other !== json);
  }

  function remove(item: Draft): void {
    draft.items = draft.items.filter((other) => other !== item);
  }
</script>

{#snippet members()}
  {#if shape.kind === "object"}
    {#each draft.items as item, index (item)}
      <DraftField draft={item} label={item.shape.title || shape.properties[index]?.name || "(no name)"} />
    {/each}
  {:else if shape.kind === "choices"}
    <div>
      {#each shape.options as { label, json }, index (index)}
        <Checkbox bind:checked={() => draft.picked.includes(json), (on) => pick(json, on)}>
          <SafeText text={label} />
        </Checkbox>
      {/each}
    </div>
  {:else}
    {#each draft.items as item, index (item)}
      <div class="item">
        <div class="grow"><DraftField draft={item} label="{label} {index + 1}" /></div>
        <Button
          variant="quiet"
          small
          icon={X}
          label="Remove {visible(label)} {index + 1}"
          onclick={() => remove(item)}
        />
      </div>
    {/each}
    <div><Button small icon={Plus} label="Add to {visible(label)}" onclick={() => draft.add()}>Add</Button></div>
  {/if}
{/snippet}

{#if shape.kind === "object" && bare}
  {@render members()}
{:else if shape.kind === "object" || shape.kind === "list" || shape.kind === "choices"}
  <fieldset>
    <legend><SafeText text={label} /> <span class="note muted small">{note}</span></legend>
    <div class="group stack">
      {#if hint}<p class="muted small"><SafeText text={hint} /></p>{/if}
      {#if draft.error}<p class="error small" role="alert">{draft.error}</p>{/if}
      {@render members()}
    </div>
  </fieldset>
{:else if shape.kind === "boolean" && (draft.required || shape.initial !== undefined)}
  <Checkbox {hint} bind:checked={() => draft.text === "true", (on) => setText(String(on))}>
    <SafeText text={label} />
  </Checkbox>
{:else if shape.kind === "boolean" || shape.kind === "choice"}
  <Field {...about}>
    {#snippet children(control)}
      <select {...control} bind:value={text, setText}>
        <option value="">{draft.required ? "Choose…" : "Not set"}</option>
        {#each shape.kind === "choice" ? shape.options : YES_NO as option, index (index)}
          <option value={option.json}>{visible(option.label)}</option>
        {/each}
      </select>
    {/snippet}
  </Field>
{:else if shape.kind === "json"}
  <TextField
    {...about}
    note={bare ? undefined : `JSON${note ? ", optional" : ""}`}
    mono
    rows={bare ? 10 : 3}
    bind:value={text, setText}
  />
{:else}
  <TextField
    {...about}
    required={draft.required}
    placeholder={shape.kind === "text" ? EXAMPLES.get(shape.format) : undefined}
    rows={shape.kind === "text" && (PROSE.test(label) || draft.text.includes("\n")) ? 3 : undefined}
    bind:value={text, setText}
  />
{/if}

<style>
  .group {
    gap: 0.6rem;
    padding-left: 0.85rem;
    border-left: 2px solid var(--border);
  }
  .item {
    display: flex;
    gap: 0.25rem;
    align-items: flex-start;
  }
  .note {
    font-weight: 400;
  }
  .error {
    color: var(--danger);
  }
</style>
