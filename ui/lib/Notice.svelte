<!-- @component A message set apart from the page, with optional buttons. Screen readers announce it. -->
<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import Info from "@lucide/svelte/icons/info";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { Snippet } from "svelte";
  import Spinner from "./Spinner.svelte";

  interface Props {
    tone?: "info" | "busy" | "good" | "warning" | "danger";
    children: Snippet;
    actions?: Snippet;
  }

  const { tone = "info", children, actions }: Props = $props();
  const ICONS = { info: Info, busy: Spinner, good: CircleCheck, warning: TriangleAlert, danger: CircleAlert };
  const Glyph = $derived(ICONS[tone]);
</script>

<div class="notice {tone}" role={tone === "danger" ? "alert" : "status"}>
  <div class="message grow">
    <span class="icon" aria-hidden="true"><Glyph /></span>
    <div class="words">{@render children()}</div>
  </div>
  {#if actions}<div class="cluster">{@render actions()}</div>{/if}
</div>

<style>
  .notice {
    --tone: var(--accent);
    display: flex;
    flex-wrap: wrap;
    gap: 0.4rem 0.75rem;
    align-items: center;
    padding: 0.5rem 0.75rem;
    border-radius: var(--radius);
    background: var(--accent-soft);
  }
  .good {
    --tone: var(--good);
    background: var(--good-soft);
  }
  .warning {
    --tone: var(--warning);
    background: var(--warning-soft);
  }
  .danger {
    --tone: var(--danger);
    background: var(--danger-soft);
  }
  .message {
    display: flex;
    gap: 0.55rem;
  }
  .icon {
    display: flex;
    align-items: center;
    height: 1.45em;
    color: var(--tone);
  }
  .words {
    min-width: 0;
  }
</style>
