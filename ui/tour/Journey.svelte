<!-- @component The note's way from Notes through Assent to Outbox, drawn as far as it has come. -->
<script lang="ts">
  import NotebookText from "@lucide/svelte/icons/notebook-text";
  import Send from "@lucide/svelte/icons/send";
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import User from "@lucide/svelte/icons/user";

  const { step }: { step: number } = $props();

  /** Each stop is lit from a step of the tour on. */
  const STOPS = [
    { name: "Notes", role: "holds a note", icon: NotebookText, from: 1 },
    { name: "You", role: "read it", icon: User, from: 2 },
    { name: "Assent", role: "asks first", icon: ShieldCheck, from: 2 },
    { name: "Outbox", role: "sends it on", icon: Send, from: 3 },
  ];
</script>

<div class="journey" aria-hidden="true">
  {#each STOPS as stop (stop.name)}
    <div class={["stop", { lit: step >= stop.from }]}>
      <span class="icon"><stop.icon /></span>
      <strong>{stop.name}</strong>
      <span class="muted small">{stop.role}</span>
    </div>
  {/each}
</div>

<style>
  .journey {
    display: grid;
    grid-template-columns: repeat(4, minmax(0, 1fr));
    margin-bottom: 0.5rem;
    padding: 1.5rem 0;
    border-radius: var(--radius);
    background: var(--background);
  }
  .stop {
    position: relative;
    display: grid;
    align-content: start;
    justify-items: center;
    text-align: center;
  }
  .stop + .stop::before {
    position: absolute;
    top: 1.6rem;
    right: calc(50% + 2.1rem);
    width: calc(100% - 4.2rem);
    border-top: 2px dotted var(--field-border);
    content: "";
  }
  .stop + .lit::before {
    border-top: 2px solid var(--accent);
  }
  .icon {
    display: grid;
    place-content: center;
    width: 3.2rem;
    height: 3.2rem;
    margin-bottom: 0.4rem;
    border-radius: 50%;
    background: var(--accent-soft);
    color: var(--accent);
    font-size: 1.3rem;
  }
  .lit .icon {
    background: var(--accent);
    color: var(--on-accent);
  }
</style>
