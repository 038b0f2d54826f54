<!-- @component A button. One with only an icon needs `label`. A `busy` one keeps the focus but does nothing. -->
<script lang="ts">
  import type { HTMLButtonAttributes } from "svelte/elements";
  import type { Icon } from "./icon";
  import Spinner from "./Spinner.svelte";

  interface Props extends HTMLButtonAttributes {
    variant?: "plain" | "primary" | "quiet" | "danger";
    small?: boolean;
    icon?: Icon;
    label?: string;
    busy?: boolean;
  }

  const { variant = "plain", small, icon: Glyph, label, busy, onclick, children, ...rest }: Props = $props();
</script>

<button
  type="button"
  aria-label={label}
  title={children ? undefined : label}
  aria-disabled={busy || undefined}
  {...rest}
  class={[variant, rest.class, { small, bare: !children }]}
  onclick={(event) => (busy ? event.preventDefault() : onclick?.(event))}
>
  {#if busy}<Spinner />{:else if Glyph}<Glyph aria-hidden={true} />{/if}
  {@render children?.()}
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    gap: 0.4em;
    align-items: center;
    justify-content: center;
    max-width: 100%;
    min-height: 2.15rem;
    padding: 0.2rem 0.8rem;
    border: 1px solid color-mix(in srgb, var(--field-border) 55%, var(--surface));
    border-radius: var(--radius);
    background: var(--surface);
    color: var(--text);
    font-weight: 500;
    cursor: pointer;
  }
  button:hover {
    background: var(--sunken);
  }
  .small {
    min-height: 1.8rem;
    padding: 0.1rem 0.55rem;
  }
  .bare {
    width: 2.15rem;
    padding: 0;
  }
  .bare.small {
    width: 1.8rem;
  }
  .primary,
  .primary:hover {
    border-color: transparent;
    background: var(--accent);
    color: var(--on-accent);
  }
  .primary:hover {
    filter: brightness(1.08);
  }
  .quiet {
    border-color: transparent;
    background: transparent;
    color: var(--accent);
  }
  .quiet.bare {
    color: var(--muted);
  }
  .danger {
    color: var(--danger);
  }
  .danger:hover {
    background: var(--danger-soft);
  }
  button:disabled,
  button[aria-disabled="true"] {
    opacity: 0.55;
    cursor: default;
  }
</style>
