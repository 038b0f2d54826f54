<!-- @component `#/chat` is a new chat, `#/chat/<id>` an earlier one, and `#/chat/models` the endpoints. -->
<script lang="ts">
  import PanelLeft from "@lucide/svelte/icons/panel-left";
  import Button from "../lib/Button.svelte";
  import { host } from "../lib/host";
  import { Live } from "../lib/live.svelte";
  import Loaded from "../lib/Loaded.svelte";
  import { route } from "../shell/route.svelte";
  import ChatList from "./ChatList.svelte";
  import ChatPane from "./ChatPane.svelte";
  import { chats } from "./commands";
  import ModelsPage from "./models/ModelsPage.svelte";

  const part: string | undefined = $derived(route.parts[0]);
  const endpoints = new Live(() => host("models"), ["models"]);
  const current = new Live(async () => (part && part !== "models" ? part : chats("start")));
  const showsModels: boolean = $derived(part === "models" || (!part && endpoints.value?.length === 0));
  /** In a narrow window, the list takes the place of the chat while it is open. */
  let listing: boolean = $derived(part === "");
  let list: ChatList | undefined = $state();
</script>

<div class={["chat", { listing }]}>
  <div class="toggle">
    <Button small variant="quiet" icon={PanelLeft} aria-expanded={listing} onclick={() => (listing = !listing)}>
      Chats
    </Button>
  </div>
  <div class="list">
    <ChatList bind:this={list} current={showsModels ? "models" : current.value} onchoose={() => (listing = false)} />
  </div>
  <div class="pane">
    <Loaded live={endpoints}>
      {#snippet children(known)}
        {#if showsModels}
          <ModelsPage endpoints={known} />
        {:else}
          <Loaded live={current}>
            {#snippet children(id)}
              {#key id}<ChatPane {id} endpoints={known} onchange={() => list?.reload()} />{/key}
            {/snippet}
          </Loaded>
        {/if}
      {/snippet}
    </Loaded>
  </div>
</div>

<style>
  .chat {
    display: flex;
    height: 100%;
  }
  .list {
    flex: none;
    width: 15rem;
    min-height: 0;
    border-right: 1px solid var(--border);
  }
  .pane {
    position: relative;
    flex: 1;
    min-width: 0;
    min-height: 0;
    overflow-y: auto;
  }
  .toggle {
    display: none;
    padding: 0.4rem 0.5rem 0;
  }
  @media (max-width: 900px) {
    .chat {
      flex-direction: column;
    }
    .toggle {
      display: block;
    }
    .list {
      flex: 1;
      width: auto;
      border: 0;
    }
    .listing .pane,
    .chat:not(.listing) .list {
      display: none;
    }
  }
</style>
