<!-- @component Sets what happens when one class is on its way to one recipient. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { classLook } from "../lib/classes";
  import { count } from "../lib/format";
  import type { ClassRule, MatrixCell, MatrixRow } from "../lib/generated/host";
  import { host } from "../lib/host";
  import Notice from "../lib/Notice.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import TaskDialog from "../shell/TaskDialog.svelte";
  import { RULES } from "./rules";

  const { row, name, cell, onclose }: { row: MatrixRow; name: string; cell: MatrixCell; onclose: () => void } =
    $props();

  let rule: ClassRule = $state(untrack(() => cell.rule));
  const offered: ClassRule[] = $derived([
    ...(name === "secret" ? [] : ["allowed" as const]),
    "asks",
    ...(row.recipient.type === "server" ? [] : ["hidden" as const]),
    "never",
  ]);

  async function save(): Promise<void> {
    if (!cell.policy) await host("set_class_rule", { recipient: row.recipient, class: name, rule });
  }
</script>

<TaskDialog title="{classLook(name).word} to {row.name}" action={cell.policy ? "OK" : "Save"} run={save} {onclose}>
  {#if cell.policy}
    <Notice>Your administrator’s policy fixes this: <SafeText text={cell.policy} /></Notice>
  {:else if name === "secret"}
    <Notice>
      Secrets are allowed one by one, never as a class. {cell.values
        ? `It may have ${count(cell.values, "secret")} now.`
        : ""}
    </Notice>
  {:else if row.contained}
    <Notice>It is contained, so it receives every class without asking unless you choose Never.</Notice>
  {/if}
  <fieldset class="stack" aria-label="Rule" disabled={cell.policy !== null}>
    {#each offered as value (value)}
      <label>
        <input type="radio" name="rule" {value} bind:group={rule} />
        <span><strong>{RULES[value].word}</strong><br /><span class="muted">{RULES[value].meaning}</span></span>
      </label>
    {/each}
  </fieldset>
</TaskDialog>

<style>
  label {
    display: flex;
    gap: 0.6rem;
  }
  input[type="radio"] {
    margin-top: 0.18rem;
  }
</style>
