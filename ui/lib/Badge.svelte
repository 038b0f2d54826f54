<!-- @component A short label with an optional icon. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Icon } from "./icon";

  interface Props {
    tone?: "plain" | "accent" | "good" | "warning" | "danger";
    icon?: Icon;
    title?: string;
    children: Snippet;
  }

  const { tone = "plain", icon: Glyph, title, children }: Props = $props();
</script>

<span class="badge {tone}" {title}>
  {#if Glyph}<Glyph aria-hidden={true} />{/if}<span class="truncate">{@render children()}</span>
</span>

<style>
  .badge {
    display: inline-flex;
    gap: 0.3em;
    align-items: center;
    max-width: 100%;
    padding: 0.08rem 0.5rem;
    border-radius: 1rem;
    background: var(--sunken);
    color: var(--muted);
    font-size: 0.86rem;
    font-weight: 500;
    vertical-align: middle;
  }
  .accent {
    background: var(--accent-soft);
    color: var(--accent);
  }
  .good {
    background: var(--good-soft);
    color: var(--good);
  }
  .warning {
    background: var(--warning-soft);
    color: var(--warning);
  }
  .danger {
    background: var(--danger-soft);
    color: var(--danger);
  }
</style>
