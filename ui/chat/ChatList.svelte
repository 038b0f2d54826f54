<!-- @component The chats, the latest first, with a search through all that was said. -->
<script lang="ts">
  import Cpu from "@lucide/svelte/icons/cpu";
  import SquarePen from "@lucide/svelte/icons/square-pen";
  import Button from "../lib/Button.svelte";
  import { Live } from "../lib/live.svelte";
  import Loaded from "../lib/Loaded.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import SearchBox from "../lib/SearchBox.svelte";
  import Time from "../lib/Time.svelte";
  import { href } from "../shell/route.svelte";
  import { overview } from "../shell/state.svelte";
  import { chats } from "./commands";

  const { current, onchoose }: { current: string | undefined; onchoose: () => void } = $props();

  const PAGE = 60;
  /** A search opens every chat, so it waits for a pause in the typing. */
  const PAUSE_MS = 200;
  let typed: string = $state("");
  let search: string = $state("");
  let shown: number = $state(PAGE);
  const found = new Live(() => chats("list", { search }));

  $effect(() => {
    const text = typed.trim();
    const timer = setTimeout(() => (search = text), PAUSE_MS);
    return () => clearTimeout(timer);
  });

  export function reload(): void {
    found.reload();
  }
</script>

<nav aria-label="Chats">
  <a class="place" href={href("chat")} onclick={onchoose}><SquarePen aria-hidden={true} />New chat</a>
  <div class="cluster"><SearchBox bind:value={typed} label="Search chats" /></div>
  <div class="chats">
    <Loaded live={found}>
      {#snippet children(list)}
        <ul>
          {#each list.slice(0, shown) as { id, title, updated, excerpt } (id)}
            <li>
              <a href={href("chat", id)} aria-current={id === current ? "page" : undefined} onclick={onchoose}>
                <span class="truncate"><SafeText text={title} /></span>
                <span class="clamp muted small">
                  {#if excerpt}<SafeText text={excerpt} />{:else if updated}<Time at={updated} />{/if}
                </span>
              </a>
            </li>
          {/each}
        </ul>
        <p class="note muted small" role="status">
          {#if list.length === 0}{search ? "No chat has all those words." : "Your chats will be listed here."}{/if}
        </p>
        {#if list.length > shown}<Button small variant="quiet" onclick={() => (shown += PAGE)}>Show more</Button>{/if}
      {/snippet}
    </Loaded>
  </div>
  {#if overview.value?.keychain.type === "absent"}
    <p class="note muted small">There is no keychain, so chats last only until you quit.</p>
  {/if}
  <a
    class="place"
    href={href("chat", "models")}
    aria-current={current === "models" ? "page" : undefined}
    onclick={onchoose}
  >
    <Cpu aria-hidden={true} />Models
  </a>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    gap: 0.5rem;
    height: 100%;
    padding: 0.75rem 0.6rem;
  }
  .chats {
    flex: 1;
    margin: 0 -3px;
    padding: 3px;
    overflow-y: auto;
  }
  ul {
    padding: 0;
    list-style: none;
  }
  a {
    display: block;
    padding: 0.4rem 0.55rem;
    border-radius: var(--radius);
    color: inherit;
    text-decoration: none;
  }
  a:hover {
    background: var(--sunken);
  }
  a[aria-current] {
    background: var(--accent-soft);
  }
  .place {
    display: flex;
    gap: 0.5rem;
    align-items: center;
    font-weight: 550;
  }
  .note {
    padding: 0 0.55rem;
  }
</style>
