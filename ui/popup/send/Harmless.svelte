<!-- @component Lets the user say that a marked value is not what Assent took it for. -->
<script lang="ts" module>
  import type { Part } from "../../lib/generated/host";

  export type Mark = Extract<Part, { type: "mark" }>;
</script>

<script lang="ts">
  import AllowButton from "../frame/AllowButton.svelte";
  import type { Question } from "../frame/question.svelte";
  import Parts from "./Parts.svelte";

  const { question, marks, revealed }: { question: Question; marks: Mark[]; revealed: boolean } = $props();
  const values: Map<string, Mark> = $derived(
    new Map(marks.flatMap((mark) => (mark.harmless ? [[mark.harmless, mark] as const] : []))),
  );
</script>

{#if values.size > 0}
  <p class="muted small">
    A harmless value is never asked about again, wherever it goes. If nothing else is new, this is sent at once.
  </p>
  <ul>
    {#each values as [key, mark], index (key)}
      <li class="cluster">
        <span class="grow" id="value-{index}"><Parts parts={[mark]} {revealed} /></span>
        <AllowButton {question} small aria-describedby="value-{index}" allow={() => question.markHarmless(key)}>
          Mark harmless
        </AllowButton>
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    max-height: 10rem;
    padding: 0;
    overflow: hidden auto;
  }
  li {
    padding: 0.2rem;
  }
</style>
