<!-- @component May these commands run, and these addresses be reached? -->
<script lang="ts">
  import Server from "@lucide/svelte/icons/server";
  import { untrack } from "svelte";
  import Checkbox from "../../lib/Checkbox.svelte";
  import type { Sandbox, ServerProposal } from "../../lib/generated/host";
  import Notice from "../../lib/Notice.svelte";
  import SafeText from "../../lib/SafeText.svelte";
  import type { SheetProps } from "../frame/question.svelte";
  import Sheet from "../frame/Sheet.svelte";
  import Warnings from "../frame/Warnings.svelte";
  import { count } from "../frame/words";
  import Identity from "./Identity.svelte";
  import { planOf, sandboxOf, type Plan } from "./plan";
  import SandboxEditor from "./SandboxEditor.svelte";

  const { question, ask }: SheetProps<"servers"> = $props();

  const plans: Plan[] = $state(untrack(() => ask.servers.map(planOf)));
  const only: ServerProposal | undefined = $derived(ask.servers.length === 1 ? ask.servers[0] : undefined);
  const isLocal = (server: ServerProposal): boolean => server.transport.type === "local";
  const blocked = (server: ServerProposal): boolean => isLocal(server) && !!ask.noSandbox && ask.sandboxRequired;

  const approved: [string, Sandbox | null][] = $derived(
    ask.servers.flatMap((server, index): [string, Sandbox | null][] => {
      const plan = plans[index];
      if (!plan?.included || blocked(server)) return [];
      return [[server.id, isLocal(server) && !ask.noSandbox ? sandboxOf(plan) : null]];
    }),
  );

  const sentence: string = $derived.by(() => {
    if (!only) return `Use these ${count(ask.servers.length, "server")}?`;
    if (only.differences.length > 0) return `${only.name} has changed. Use it as it is now?`;
    return isLocal(only) ? `Run ${only.name} on this computer?` : `Connect to ${only.name}?`;
  });

  const label: string = $derived.by(() => {
    if (!only) return `Approve ${count(approved.length, "server")}`;
    if (!isLocal(only)) return "Connect";
    return ask.noSandbox || plans[0]?.unconfined ? "Run unconfined" : "Run in the sandbox";
  });

  const choose = (): void => question.answer({ type: "servers", approved: Object.fromEntries(approved) });
</script>

<Sheet
  {question}
  icon={Server}
  {sentence}
  width={580}
  choices={[{ label, letters: "A", choose, unavailable: approved.length === 0 }]}
>
  {#if ask.noSandbox && ask.servers.some(isLocal)}
    <Notice tone="warning">
      <strong>There is no sandbox here.</strong>
      <SafeText text={ask.noSandbox} />
      {ask.sandboxRequired
        ? "Your administrator requires one, so local servers cannot run."
        : "A local server can read your files and use the network, as any program of yours can."}
    </Notice>
  {/if}
  {#each ask.servers as server, index (server.id)}
    {const plan = $derived(plans[index])}
    {#if plan}
      <div class={["stack", { "card several": !only }]}>
        {#if !only}
          <Checkbox bind:checked={plan.included} disabled={blocked(server)}>
            <strong><SafeText text={server.name} /></strong>
          </Checkbox>
        {/if}
        {#if server.differences.length > 0}
          <Notice>
            Changed since you approved it. Its grants wait for your answer.
            <ul>
              {#each server.differences as difference, line (line)}<li><SafeText text={difference} /></li>{/each}
            </ul>
          </Notice>
        {/if}
        <Identity {server} />
        <Warnings warnings={server.warnings} />
        {#if isLocal(server) && !ask.noSandbox && plan.included}
          <SandboxEditor
            bind:plan={() => plan, (edited) => (plans[index] = edited)}
            required={ask.sandboxRequired}
            open={!!only}
          />
        {/if}
      </div>
    {/if}
  {/each}
  <p class="muted small">Nothing has started yet. Next you confirm what {only ? "its" : "their"} tools may do.</p>
</Sheet>

<style>
  .several {
    gap: 0.5rem;
    padding: 0.6rem 0.85rem 0.75rem;
  }
  ul {
    padding-left: 1.1rem;
  }
</style>
