<!-- @component Whether the caller is still waiting for the answer. -->
<script lang="ts">
  import Clock from "@lucide/svelte/icons/clock";

  const { until }: { until: number } = $props();
  let now: number = $state(Date.now());
  const seconds: number = $derived(Math.ceil((until - now) / 1000));

  $effect(() => {
    if (seconds <= 0) return;
    const timer = setInterval(() => (now = Date.now()), 1000);
    return () => clearInterval(timer);
  });
</script>

<span class="muted small" title="Your answer still counts after the wait: it serves the same call, made again.">
  <Clock aria-hidden={true} />
  {seconds > 0 ? `The app waits ${seconds} s more` : "Your answer serves the app’s retry"}
</span>

<style>
  span {
    display: inline-flex;
    gap: 0.3rem;
    align-items: center;
    margin-left: auto;
    font-variant-numeric: tabular-nums;
  }
</style>
