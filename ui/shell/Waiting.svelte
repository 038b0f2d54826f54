<script lang="ts">
  import { shell } from "../lib/host";
  import Notice from "../lib/Notice.svelte";
  import Action from "./Action.svelte";

  const { questions }: { questions: number } = $props();
</script>

<Notice tone="busy">
  Waiting for your answer in the pop-up{questions > 1 ? ` (${questions} questions)` : ""}.
  {#snippet actions()}<Action small run={() => shell("show_popup")}>Show the pop-up</Action>{/snippet}
</Notice>
