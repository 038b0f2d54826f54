<!-- @component A switch that the host owns: it moves only once the host has agreed. -->
<script lang="ts">
  import { Task } from "../lib/task.svelte";
  import { attempt } from "./messages.svelte";

  interface Props {
    label: string;
    on: boolean;
    disabled?: boolean;
    set: (on: boolean) => Promise<unknown>;
  }

  const { label, on, disabled, set }: Props = $props();
  const task = new Task();
</script>

<button
  type="button"
  role="switch"
  aria-label={label}
  aria-checked={on}
  aria-busy={task.busy}
  {disabled}
  onclick={() => attempt(task, () => set(!on))}
></button>

<style>
  button {
    display: flex;
    flex: none;
    width: 38px;
    height: 24px;
    padding: 3px;
    border: 0;
    border-radius: 12px;
    background: var(--field-border);
    cursor: pointer;
  }
  button::before {
    width: 18px;
    height: 18px;
    border-radius: 50%;
    background: var(--surface);
    content: "";
    transition: transform 0.12s;
  }
  [aria-checked="true"] {
    background: var(--accent);
  }
  [aria-checked="true"]::before {
    transform: translateX(14px);
  }
  [aria-busy="true"],
  :disabled {
    opacity: 0.5;
    cursor: default;
  }
  @media (forced-colors: active) {
    button,
    button::before {
      border: 1px solid;
    }
  }
</style>
