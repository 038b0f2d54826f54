<!-- @component May this app connect, to which servers, and what may it receive? -->
<script lang="ts">
  import AppWindow from "@lucide/svelte/icons/app-window";
  import { untrack } from "svelte";
  import { SvelteSet } from "svelte/reactivity";
  import Checkbox from "../../lib/Checkbox.svelte";
  import SafeText from "../../lib/SafeText.svelte";
  import type { SheetProps } from "../frame/question.svelte";
  import Sheet from "../frame/Sheet.svelte";
  import ClassPicker from "./ClassPicker.svelte";

  const { question, ask }: SheetProps<"app"> = $props();

  const { proposed, servers: offered } = untrack(() => ask);
  const classes = new SvelteSet<string>(proposed.classes);
  const servers = new SvelteSet<string>(proposed.servers ?? offered.map(({ id }) => id));
  let every: boolean = $state(proposed.servers === null);

  const choose = (): void =>
    question.answer({ type: "app", access: { servers: every ? null : [...servers], classes: [...classes] } });
</script>

<Sheet
  {question}
  icon={AppWindow}
  sentence={ask.known ? `Give ${ask.name} this access?` : `Let ${ask.name} use your servers through Assent?`}
  choices={[{ label: ask.known ? "Give access" : "Connect", letters: "A", choose }]}
>
  <p class="muted">Go on only if you asked for this. Any program could use this name.</p>
  <fieldset>
    <legend>It may use</legend>
    <Checkbox bind:checked={every}>Every server, those added later too</Checkbox>
    {#if !every}
      <div class="servers">
        {#each offered as { id, name } (id)}
          <Checkbox bind:checked={() => servers.has(id), (on) => (on ? servers.add(id) : servers.delete(id))}>
            <SafeText text={name} />
          </Checkbox>
        {:else}
          <p class="muted">You have no servers yet.</p>
        {/each}
      </div>
    {/if}
  </fieldset>
  <ClassPicker classes={ask.classes} picked={classes} />
</Sheet>

<style>
  .servers {
    margin-left: 1.65rem;
  }
</style>
