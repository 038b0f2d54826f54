<!-- @component Any other widening of access. -->
<script lang="ts">
  import ShieldQuestion from "@lucide/svelte/icons/shield-question-mark";
  import SafeText from "../../lib/SafeText.svelte";
  import type { SheetProps } from "../frame/question.svelte";
  import Sheet from "../frame/Sheet.svelte";

  const { question, ask }: SheetProps<"confirm"> = $props();
</script>

<Sheet
  {question}
  icon={ShieldQuestion}
  sentence={ask.sentence}
  width={480}
  choices={[{ label: ask.action, letters: "A", choose: () => question.answer({ type: "confirm" }) }]}
>
  {#each ask.details as detail, index (index)}<p><SafeText text={detail} /></p>{/each}
</Sheet>
