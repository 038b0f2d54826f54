<!-- @component A key or value of a request, with the parts that matter marked. -->
<script lang="ts">
  import Crosshair from "@lucide/svelte/icons/crosshair";
  import { classLook } from "../../lib/classes";
  import type { Part } from "../../lib/generated/host";
  import SafeText from "../../lib/SafeText.svelte";
  import { count } from "../frame/words";

  /** A masked secret is not in the page at all, so nothing can select it or read it out. */
  const { parts, revealed }: { parts: Part[]; revealed: boolean } = $props();

  /** A quote that another mark or a gap interrupts is labelled once, at its end. */
  function goesOn(label: string, index: number): boolean {
    const [next, after] = [parts[index + 1], parts[index + 2]];
    return next?.type !== "text" && after?.type === "mark" && !after.class && after.label === label;
  }
</script>

{#each parts as part, index (index)}
  {#if part.type === "text"}
    <SafeText text={part.text} lines />
  {:else if part.type === "gap"}
    <span class="gap muted">… {count(part.bytes, "byte")} …</span>
  {:else}
    {const Glyph = $derived(part.class ? classLook(part.class).icon : Crosshair)}
    <mark class={{ classed: part.class }}>
      {#if part.class === "secret" && !revealed}<span role="img" aria-label="masked">••••••••</span>{:else}<SafeText
          text={part.text}
          lines
        />{/if}{#if !goesOn(part.label, index)}<small>
          <Glyph aria-hidden={true} /><SafeText text={part.label} />
        </small>{/if}
    </mark>
  {/if}
{/each}

<style>
  mark {
    --tone: var(--accent);
    padding: 0.08em 0.25em;
    border-radius: 4px;
    background: var(--accent-soft);
    box-shadow: inset 0 -1px var(--tone);
    color: inherit;
    -webkit-box-decoration-break: clone;
    box-decoration-break: clone;
  }
  .classed {
    --tone: var(--warning);
    background: var(--warning-soft);
  }
  small {
    display: inline-block;
    margin-left: 0.45em;
    color: var(--tone);
    font-size: 0.78rem;
    font-weight: 600;
    -webkit-user-select: none;
    user-select: none;
  }
  small :global(svg) {
    margin-right: 0.2em;
    vertical-align: -0.2em;
  }
  .gap {
    margin: 0 0.25em;
    padding: 0 0.4em;
    border-radius: 4px;
    background: var(--sunken);
    font-size: 0.82rem;
    white-space: nowrap;
  }
</style>
