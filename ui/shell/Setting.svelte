<!-- @component A row that names a setting, explains it, and holds its control. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import SafeText from "../lib/SafeText.svelte";

  const { name, about, children }: { name: string; about: string; children?: Snippet } = $props();
</script>

<div class="row">
  <div class="grow">
    <p class="clamp"><SafeText text={name} /></p>
    <p class="muted small"><SafeText text={about} /></p>
  </div>
  {@render children?.()}
</div>
