<!-- @component What is new in the request, and so what a lasting answer would grant. -->
<script lang="ts">
  import ClassChip from "../../lib/ClassChip.svelte";
  import type { NeedGroup } from "../../lib/generated/host";
  import { visible } from "../../lib/hidden";
  import SafeText from "../../lib/SafeText.svelte";
  import Disclosure from "../frame/Disclosure.svelte";
  import Facts from "../frame/Facts.svelte";
  import Link from "../frame/Link.svelte";
  import { count } from "../frame/words";

  interface Props {
    groups: NeedGroup[];
    /** Whether an answer can outlast this request. */
    lasting: boolean;
    wider: Record<string, string>;
  }

  let { groups, lasting, wider = $bindable() }: Props = $props();

  const FIRST = 3;
  const opened: boolean[] = $state([]);
  const total: number = $derived(groups.reduce((sum, { needs, more }) => sum + needs.length + more, 0));

  function ago(time: number): string {
    const minutes = Math.round((Date.now() - time) / 60_000);
    if (minutes < 1) return "just now";
    return minutes < 120 ? `${minutes} min ago` : `${Math.round(minutes / 60)} hours ago`;
  }
</script>

{#if groups.length > 0}
  <Disclosure open={total <= FIRST}>
    {#snippet summary()}
      <strong>{lasting ? "What you would allow" : "Why Assent asks"}</strong>
      {#if total > FIRST}<span class="muted small">· {count(total, "thing")}</span>{/if}
    {/snippet}
    <Facts>
      {#each groups as { title, needs, more }, group (group)}
        {const shown = $derived(opened[group] || needs.length <= FIRST + 1 ? needs : needs.slice(0, FIRST))}
        <dt><SafeText text={title} /></dt>
        <dd class="stack tight">
          {#each shown as need, line (line)}
            <div>
              <SafeText text={need.sentence} />
              {#if need.class}<ClassChip name={need.class} />{/if}
              {#if need.readAt !== null}<span class="muted small">· read {ago(need.readAt)}</span>{/if}
              {#if lasting && need.wider.length > 0}
                <select
                  aria-label="How widely to allow: {visible(need.sentence)}"
                  bind:value={wider[`${group} ${line}`]}
                >
                  <option value="">Only this</option>
                  {#each need.wider as { key, label } (key)}<option value={key}>{visible(label)}</option>{/each}
                </select>
              {/if}
            </div>
          {/each}
          {#if shown.length < needs.length}
            <Link onclick={() => (opened[group] = true)}>
              and {(needs.length - shown.length + more).toLocaleString()} more
            </Link>
          {:else if more > 0}
            <span class="muted small">and {more.toLocaleString()} more, which are in the request</span>
          {/if}
        </dd>
      {/each}
    </Facts>
  </Disclosure>
{/if}

<style>
  dd {
    font-size: 0.93rem;
  }
  span {
    white-space: nowrap;
  }
  select {
    display: block;
    max-width: min(100%, 20rem);
    margin-top: 0.15rem;
    min-height: 0;
    padding: 0 1.6rem 0 0.4rem;
    border-color: var(--border);
    color: var(--accent);
    font-size: 0.88rem;
  }
</style>
