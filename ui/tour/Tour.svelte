<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Flows from "../home/Flows.svelte";
  import Button from "../lib/Button.svelte";
  import Checkbox from "../lib/Checkbox.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import Action from "../shell/Action.svelte";
  import Page from "../shell/Page.svelte";
  import Progress from "../shell/Progress.svelte";
  import { go } from "../shell/route.svelte";
  import Journey from "./Journey.svelte";
  import { ADDRESS, NOTE, tour } from "./tour.svelte";

  const STEPS = ["Start the samples", "Read a note", "Send it on", "See where it went"];
  let keep: boolean = $state(false);

  async function finish(screen: string): Promise<void> {
    await tour.end(keep);
    go(screen);
  }
</script>

<Page
  title="Welcome to Assent"
  about="It stands between your AI apps and their tools, and asks before anything new is shared."
>
  {#snippet actions()}
    {#if tour.step < 3}<Action variant="quiet" run={() => tour.end(false)}>Skip the tour</Action>{/if}
  {/snippet}
  <ol aria-label="Steps">
    {#each STEPS as title, index (title)}
      <li class={{ done: index < tour.step }} aria-current={index === tour.step ? "step" : undefined}>
        <span aria-hidden="true">
          {#if index < tour.step}<Check />{:else}{index + 1}{/if}
        </span>
        {title}
      </li>
    {/each}
  </ol>
  <div class="card stack step">
    {#if tour.step < 3}<Journey step={tour.step} />{/if}
    <div class="stack words" aria-live="polite">
      {#if tour.step === 0}
        <h2>See it work in a minute</h2>
        <p>
          Two sample servers come with Assent: <strong>Notes</strong>, which holds a few made-up notes, and
          <strong>Outbox</strong>, which pretends to send mail. You need no account, and nothing leaves this computer.
          As with any server, a pop-up first shows what will run, and then its tools.
        </p>
      {:else if tour.step === 1}
        <h2>First, read a note</h2>
        <p>
          You play the AI app. Ask Notes for “{NOTE}”. Reading shares nothing new, so Assent lets it through without a
          word.
        </p>
      {:else if tour.step === 2}
        <h2>Now send it to someone new</h2>
        <p class="well"><SafeText text={tour.note ?? ""} lines /></p>
        <p>
          The note holds a card number, and Outbox has never written to <strong>{ADDRESS}</strong>. A misled model could
          send it without a thought, so Assent holds the request and asks you in a pop-up. Any answer is fine.
        </p>
      {:else}
        <h2>{tour.ending === "sent" ? "It went, because you said so" : "You said no, and Outbox never saw it"}</h2>
        <p>
          Your apps’ requests pass the same gate. Whatever you allow for longer than once becomes a grant that you can
          take back, and every request is drawn on the home screen, like yours below.
        </p>
      {/if}
    </div>
    {#if tour.step < 3}
      <div>
        <Button variant="primary" busy={tour.task.busy} onclick={() => tour.next()}>
          {["Start the samples", "Read the note", "Send the note"][tour.step]}
        </Button>
      </div>
      <Progress task={tour.task} doing="Working…" />
    {:else}
      <div class="cluster">
        <Action variant="primary" run={() => finish("apps")}>Connect my apps</Action>
        <Action run={() => finish("servers")}>Add a server</Action>
        <Action run={() => finish("home")}>Finish</Action>
        <span class="keep"><Checkbox bind:checked={keep}>Keep the samples</Checkbox></span>
      </div>
    {/if}
  </div>
  {#if tour.step === 3}<Flows days={1} />{/if}
</Page>

<style>
  ol,
  li,
  li span {
    display: flex;
    align-items: center;
  }
  ol {
    flex-wrap: wrap;
    gap: 0.4rem 1.75rem;
    padding: 0;
  }
  li {
    gap: 0.5rem;
    color: var(--muted);
  }
  li span {
    justify-content: center;
    width: 1.7rem;
    height: 1.7rem;
    border: 1px solid var(--field-border);
    border-radius: 50%;
    font-size: 0.88rem;
  }
  li[aria-current] {
    color: var(--text);
    font-weight: 600;
  }
  li[aria-current] span {
    border-color: transparent;
    background: var(--accent);
    color: var(--on-accent);
  }
  .done span {
    border-color: transparent;
    background: var(--accent-soft);
    color: var(--accent);
  }
  .step {
    padding: clamp(0.75rem, 2.4vw, 1.5rem);
  }
  .words {
    gap: 0.6rem;
    max-width: 44rem;
  }
  h2 {
    font-size: 1.15rem;
  }
  .keep {
    margin-left: 0.75rem;
  }
</style>
