<!-- @component The picture of flows. Each node is a button; the links are a short cut for the pointer. -->
<script lang="ts">
  import type { Flow } from "../lib/generated/host";
  import { visible } from "../lib/hidden";
  import SafeText from "../lib/SafeText.svelte";
  import { COLUMNS, NODE_HEIGHT, type Layout, type Link, type Node } from "./layout";

  interface Props {
    layout: Layout;
    chosen: Node | Link | undefined;
    choose: (part: Node | Link) => void;
  }

  const { layout, chosen, choose }: Props = $props();
  let pointed: string | undefined = $state();

  const lit: Set<Flow> | undefined = $derived.by(() => {
    const part = [...layout.nodes, ...layout.links].find(({ id }) => id === pointed) ?? chosen;
    return part && new Set(part.flows);
  });
  const on = (part: Node | Link): boolean => lit !== undefined && part.flows.some((flow) => lit.has(flow));
</script>

<div class="scroller">
  <div class="picture">
    <div class="titles muted small" aria-hidden="true">
      {#each COLUMNS as { title, left } (title)}<span style:left="{left}%">{title}</span>{/each}
    </div>
    <div class="canvas" role="group" aria-label="Flows of data" style:height="{layout.height}px">
      <svg class="links" viewBox="0 0 100 {layout.height}" preserveAspectRatio="none" aria-hidden="true">
        {#each layout.links as link (link.id)}
          <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions (every flow is also a button in the list) -->
          <path
            d={link.path}
            stroke-width={link.width}
            class={{ sensitive: link.sensitive, stopped: link.stopped, on: on(link), off: lit && !on(link) }}
            onclick={() => choose(link)}
            onpointerover={() => (pointed = link.id)}
            onpointerout={() => (pointed = undefined)}
          />
        {/each}
      </svg>
      {#each layout.nodes as node (node.id)}
        <button
          type="button"
          class={[node.tone, { on: on(node) }]}
          title={visible(node.label)}
          aria-label="{node.column.title}: {visible(node.label)}"
          aria-pressed={node.id === chosen?.id}
          style:left="{node.column.left}%"
          style:top="{node.top}px"
          style:width="{node.column.width}%"
          style:height="{NODE_HEIGHT}px"
          onclick={() => choose(node)}
          onpointerenter={() => (pointed = node.id)}
          onpointerleave={() => (pointed = undefined)}
        >
          <node.icon aria-hidden={true} />
          <span class="truncate"><SafeText text={node.label} /></span>
        </button>
      {/each}
    </div>
  </div>
</div>
<p class="legend muted small" aria-hidden="true">
  <span><i></i>Sent: thicker is more often</span>
  <span><i class="sensitive"></i>Sensitive class</span>
  <span><i class="stopped"></i>Stopped</span>
</p>

<style>
  .picture {
    min-width: 40rem;
    padding: 0.75rem 1rem;
  }
  .titles {
    position: relative;
    height: 1.8rem;
    font-weight: 500;
  }
  .titles span {
    position: absolute;
  }
  .canvas {
    position: relative;
  }
  svg {
    width: 100%;
    height: 100%;
  }
  .links,
  i {
    color: var(--accent);
  }
  path.sensitive,
  i.sensitive {
    color: #d98a00;
  }
  path {
    fill: none;
    stroke: currentColor;
    stroke-opacity: 0.42;
    vector-effect: non-scaling-stroke;
    cursor: pointer;
  }
  path.sensitive,
  path.stopped {
    stroke-opacity: 0.85;
  }
  path.stopped {
    stroke-dasharray: 5 3;
  }
  path.on {
    stroke-opacity: 1;
  }
  path.off {
    stroke-opacity: 0.1;
  }
  button {
    position: absolute;
    display: flex;
    gap: 0.4rem;
    align-items: center;
    padding: 0 0.5rem;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--background);
    font-size: 0.92rem;
    cursor: pointer;
  }
  button.faint {
    border-style: dashed;
    background: var(--surface);
    color: var(--muted);
  }
  button.sensitive {
    background: var(--warning-soft);
    color: var(--warning);
  }
  button.on {
    border-color: currentColor;
  }
  button[aria-pressed="true"] {
    box-shadow: 0 0 0 2px var(--accent);
  }
  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 0 1.25rem;
    padding: 0 1rem 0.7rem;
  }
  i {
    display: inline-block;
    width: 1.3rem;
    margin-right: 0.4rem;
    border-top: 3px solid;
    vertical-align: middle;
  }
  i.stopped {
    border-top: 2px dashed;
  }
</style>
