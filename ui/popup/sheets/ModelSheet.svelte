<!-- @component May this model endpoint be used, and what may it receive? -->
<script lang="ts">
  import Cpu from "@lucide/svelte/icons/cpu";
  import { untrack } from "svelte";
  import { SvelteSet } from "svelte/reactivity";
  import Checkbox from "../../lib/Checkbox.svelte";
  import SafeText from "../../lib/SafeText.svelte";
  import Facts from "../frame/Facts.svelte";
  import type { SheetProps } from "../frame/question.svelte";
  import Sheet from "../frame/Sheet.svelte";
  import ClassPicker from "./ClassPicker.svelte";

  const { question, ask }: SheetProps<"model"> = $props();

  const { proposed } = untrack(() => ask);
  const classes = new SvelteSet<string>(proposed.classes);
  let contained: boolean = $state(proposed.contained);

  const choose = (): void => question.answer({ type: "model", access: { classes: [...classes], contained } });
</script>

<Sheet
  {question}
  icon={Cpu}
  sentence="Send your chats to {ask.name}?"
  choices={[{ label: "Use this model", letters: "A", choose }]}
>
  <Facts>
    <dt>Address</dt>
    <dd class="mono"><SafeText text={ask.url} /></dd>
    <dt>It gets</dt>
    <dd>What you type, and the results of the tools that it calls.</dd>
  </Facts>
  {#if ask.onThisComputer}
    <Checkbox bind:checked={contained} hint="Then it may receive anything. A local address can still be a relay.">
      It runs on this computer and passes nothing on
    </Checkbox>
  {/if}
  {#if !contained}<ClassPicker classes={ask.classes} picked={classes} />{/if}
</Sheet>
