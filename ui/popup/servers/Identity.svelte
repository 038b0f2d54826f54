<!-- @component All that a server would run or reach. Nothing is cut short. -->
<script lang="ts">
  import type { ServerProposal, Transport } from "../../lib/generated/host";
  import SafeText from "../../lib/SafeText.svelte";
  import Facts from "../frame/Facts.svelte";
  import Link from "../frame/Link.svelte";

  const { server }: { server: ServerProposal } = $props();

  let revealed: boolean = $state(false);
  const transport: Transport = $derived(revealed ? server.revealed : server.transport);
  const hasSecrets: boolean = $derived(JSON.stringify(server.revealed) !== JSON.stringify(server.transport));

  /** Quotes show where an argument ends, and `⏎` keeps blank lines from pushing its tail out of sight. */
  const word = (text: string): string =>
    /^[^\s'"]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''").replace(/\r?\n/g, "⏎")}'`;
  const pairs = (values: object | null): string[] =>
    Object.entries(values ?? {}).flatMap(([name, value]) =>
      value?.length === 0 || value === null ? [] : [`${name}: ${value}`],
    );

  const details: [string, string[]][] = $derived.by(() => {
    const all: [string, string[]][] =
      transport.type === "local"
        ? [
            ["Starts in", transport.cwd ? [transport.cwd] : []],
            ["Environment", Object.entries(transport.env).map(([name, value]) => `${name}=${word(value ?? "")}`)],
          ]
        : [
            ["Headers", pairs(transport.headers)],
            ["Sign-in", pairs(transport.oauth)],
          ];
    return all.filter(([, lines]) => lines.length > 0);
  });
</script>

<div class="stack tight">
  <p class="line mono">
    <span class="visually-hidden">{transport.type === "local" ? "Command:" : "Address:"}</span>
    <SafeText
      text={transport.type === "local" ? [transport.command, ...transport.args].map(word).join(" ") : transport.url}
    />
  </p>
  {#if details.length > 0}
    <Facts>
      {#each details as [term, lines] (term)}
        <dt>{term}</dt>
        <dd class="mono">
          {#each lines as line, index (index)}<div><SafeText text={line} /></div>{/each}
        </dd>
      {/each}
    </Facts>
  {/if}
  {#if hasSecrets}
    <div><Link onclick={() => (revealed = !revealed)}>{revealed ? "Mask secrets" : "Reveal secrets"}</Link></div>
  {/if}
</div>

<style>
  .line {
    position: relative;
    padding: 0.55rem 0.75rem;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--background);
  }
</style>
