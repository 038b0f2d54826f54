<!-- @component The row of answers, and their keys. None is the default. -->
<script lang="ts" module>
  /** An answer other than no. */
  export interface Choice {
    label: string;
    /** The letters that choose it with Alt. The first is shown. */
    letters: string;
    choose: () => void;
    unavailable?: boolean;
  }
</script>

<script lang="ts">
  import Button from "../../lib/Button.svelte";
  import SafeText from "../../lib/SafeText.svelte";
  import AllowButton from "./AllowButton.svelte";
  import { altLetter, shortcut } from "./keys";
  import type { Question } from "./question.svelte";

  interface Props {
    question: Question;
    refusal: string;
    deny: () => void;
    choices: Choice[];
  }

  const { question, refusal, deny, choices }: Props = $props();

  function onkeydown(event: KeyboardEvent): void {
    // A key that is held down would go on to answer questions that nobody has read.
    if (event.repeat || event.isComposing) return;
    if (event.key === "Escape" || event.code === "Escape") {
      event.preventDefault();
      deny();
      return;
    }
    const letter = altLetter(event);
    const choice = letter && choices.find(({ letters }) => letters.includes(letter));
    if (!choice) return;
    event.preventDefault();
    if (!question.guard.inert && !choice.unavailable) choice.choose();
  }
</script>

<svelte:window onkeydowncapture={onkeydown} />

<div class={["answers", { few: choices.length < 3 }]} role="group" aria-label="Answers">
  <Button aria-keyshortcuts="Escape" onclick={deny}>{refusal}<kbd aria-hidden="true">Esc</kbd></Button>
  {#each choices as { label, letters, choose, unavailable } (letters)}
    <AllowButton
      {question}
      {unavailable}
      allow={choose}
      aria-keyshortcuts={Array.from(letters, (letter) => `Alt+${letter}`).join(" ")}
    >
      <SafeText text={label} /><kbd aria-hidden="true">{shortcut(letters.charAt(0))}</kbd>
    </AllowButton>
  {/each}
</div>

<style>
  .answers {
    display: flex;
    flex-wrap: wrap;
    gap: 0.45rem;
  }
  .answers > :global(button) {
    flex: 1 1 0;
    flex-direction: column;
    gap: 0;
    min-width: fit-content;
    padding: 0.35rem 0.55rem 0.3rem;
    line-height: 1.3;
    transition: opacity 120ms;
  }
  .answers > :global(:first-child) {
    margin-right: 0.6rem;
  }
  .few {
    justify-content: end;
  }
  .few > :global(button) {
    flex: 0 1 9rem;
    margin: 0;
  }
  kbd {
    color: var(--muted);
    font-family: inherit;
    font-size: 0.76rem;
    font-weight: 400;
  }
</style>
