<!-- @component Closes a server's question without saying yes or no. -->
<script lang="ts">
  import Link from "../frame/Link.svelte";
  import type { Question } from "../frame/question.svelte";

  const { question }: { question: Question } = $props();
</script>

<div><Link onclick={() => question.answer({ type: "cancel" })}>Close without answering</Link></div>
