<!-- @component The classes that an app or a model may receive without asking. -->
<script lang="ts">
  import Checkbox from "../../lib/Checkbox.svelte";
  import { classLook } from "../../lib/classes";
  import SafeText from "../../lib/SafeText.svelte";

  const { classes, picked }: { classes: string[]; picked: Set<string> } = $props();
</script>

<fieldset>
  <legend>It may receive without asking</legend>
  <div class="columns">
    {#each classes.filter((name) => name !== "secret") as name (name)}
      {const { icon: Glyph, word } = $derived(classLook(name))}
      <Checkbox bind:checked={() => picked.has(name), (on) => (on ? picked.add(name) : picked.delete(name))}>
        <span class="class"><Glyph aria-hidden={true} /><SafeText text={word} /></span>
      </Checkbox>
    {/each}
  </div>
  <p class="muted small">Assent asks before a result with anything else goes to it. Each secret asks by itself.</p>
</fieldset>

<style>
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 10.5rem), 1fr));
    margin-bottom: 0.35rem;
  }
  .class {
    display: flex;
    gap: 0.35rem;
    align-items: center;
  }
  .class :global(svg) {
    color: var(--muted);
  }
</style>
