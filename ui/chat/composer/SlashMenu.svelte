<!-- @component The prompts that fit what was typed after a slash. The focus stays in the box, which passes its keys on. -->
<script lang="ts">
  import { matches } from "../../lib/format";
  import type { Prompt } from "../../lib/generated/chat";
  import SafeText from "../../lib/SafeText.svelte";

  interface Props {
    id: string;
    prompts: Prompt[];
    typed: string;
    /** The id of the marked option. */
    active: string | undefined;
    onchoose: (prompt: Prompt) => void;
  }

  let { id, prompts, typed, active = $bindable(), onchoose }: Props = $props();

  const MOST = 6;
  const fitting: Prompt[] = $derived(prompts.filter(({ name }) => matches(typed.slice(1), name)));
  let marked: number = $derived(fitting.length * 0);
  let dismissed: string | undefined = $state();
  const first: number = $derived(Math.max(0, marked - MOST + 1));
  const isOpen: boolean = $derived(fitting.length > 0 && dismissed !== typed);

  $effect(() => void (active = isOpen ? `${id}-${marked}` : undefined));

  /** Says whether the key was for the menu. */
  export function press({ key, shiftKey }: KeyboardEvent): boolean {
    const prompt = fitting[marked];
    if (!isOpen || !prompt) return false;
    if (key === "ArrowDown") marked = (marked + 1) % fitting.length;
    else if (key === "ArrowUp") marked = (marked || fitting.length) - 1;
    else if (key === "Escape") dismissed = typed;
    else if (key === "Enter" && !shiftKey) onchoose(prompt);
    else return false;
    return true;
  }
</script>

{#if isOpen}
  <ul {id} class="card" role="listbox" aria-label="Prompts">
    {#each fitting.slice(first, first + MOST) as prompt, offset (prompt.name)}
      <!-- svelte-ignore a11y_click_events_have_key_events (the box has the keys) -->
      <li
        id="{id}-{first + offset}"
        class="truncate"
        role="option"
        aria-selected={first + offset === marked}
        aria-posinset={first + offset + 1}
        aria-setsize={fitting.length}
        onclick={() => onchoose(prompt)}
      >
        <strong>/<SafeText text={prompt.name} /></strong>
        <span class="muted"><SafeText text={prompt.description} /></span>
      </li>
    {/each}
  </ul>
{:else if typed === "/" && prompts.length === 0}
  <p class="muted small" role="status">This chat's servers have no prompts.</p>
{/if}

<style>
  ul {
    padding: 0.25rem;
  }
  li {
    padding: 0.35rem 0.55rem;
    border-radius: var(--radius);
    cursor: pointer;
  }
  [aria-selected="true"] {
    background: var(--accent-soft);
  }
</style>
