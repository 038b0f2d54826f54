<!-- @component A class, as an icon and a word. -->
<script lang="ts">
  import Badge from "./Badge.svelte";
  import { classLook } from "./classes";
  import SafeText from "./SafeText.svelte";

  const { name }: { name: string } = $props();
  const look = $derived(classLook(name));
</script>

<Badge icon={look.icon} tone={look.sensitive ? "warning" : "plain"}><SafeText text={look.word} /></Badge>
