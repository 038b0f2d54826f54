<!-- @component A button that widens access. It obeys the guard, and Enter does not press it. -->
<script lang="ts">
  import type { ComponentProps } from "svelte";
  import Button from "../../lib/Button.svelte";
  import type { Question } from "./question.svelte";

  interface Props extends ComponentProps<typeof Button> {
    question: Question;
    allow: () => void;
    unavailable?: boolean;
  }

  const { question, allow, unavailable = false, ...rest }: Props = $props();
  const inert: boolean = $derived(unavailable || question.guard.inert || question.task.busy);
</script>

<Button
  {...rest}
  aria-disabled={inert}
  onkeydown={(event) => event.key === "Enter" && event.preventDefault()}
  onclick={() => inert || allow()}
/>
