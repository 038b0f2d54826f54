<!-- @component A time in relation to now, such as "3 days ago". -->
<script lang="ts" module>
  import { createSubscriber } from "svelte/reactivity";

  const followClock: () => void = createSubscriber((update) => {
    const timer = setInterval(update, 30_000);
    return () => clearInterval(timer);
  });
</script>

<script lang="ts">
  import { fullTime, relative } from "./format";

  const { at }: { at: number } = $props();
  const words: string = $derived.by(() => {
    followClock();
    return relative(at);
  });
</script>

<time datetime={new Date(at).toISOString()} title={fullTime(at)}>{words}</time>
