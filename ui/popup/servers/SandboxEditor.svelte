<!-- @component What a local server may touch. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Button from "../../lib/Button.svelte";
  import Checkbox from "../../lib/Checkbox.svelte";
  import Notice from "../../lib/Notice.svelte";
  import SafeText from "../../lib/SafeText.svelte";
  import Disclosure from "../frame/Disclosure.svelte";
  import Link from "../frame/Link.svelte";
  import type { Plan } from "./plan";

  interface Props {
    plan: Plan;
    /** The managed policy allows no unconfined server. */
    required: boolean;
    open: boolean;
  }

  let { plan = $bindable(), required, open }: Props = $props();
  let added: boolean = false;

  const reach: string = $derived.by(() => {
    const paths = plan.paths.map(({ path }) => path).filter(Boolean);
    return `${paths.join(", ") || "none of your files"}; ${plan.offline ? "no network" : "network on"}`;
  });

  function add(): void {
    added = true;
    plan.paths.push({ path: "", writable: true });
  }
</script>

<Disclosure bind:open>
  {#snippet summary()}
    <strong>{plan.unconfined ? "No sandbox" : "Sandbox"}</strong>
    {#if !open && !plan.unconfined}<span class="muted"><SafeText text={reach} /></span>{/if}
  {/snippet}
  {#if plan.unconfined}
    <Notice tone="warning">It can read and change all your files and use the network, without asking.</Notice>
  {:else}
    <p class="muted small">
      {plan.paths.length > 0
        ? "It sees its own program and these paths, and no other file of yours."
        : "It sees its own program, and no file of yours."}
    </p>
    {#each plan.paths as row, index (row)}
      <div class="cluster">
        <input
          type="text"
          class="mono grow"
          aria-label="Path {index + 1}"
          placeholder="Full path of a folder or file"
          autocomplete="off"
          spellcheck="false"
          bind:value={row.path}
          {@attach (input) => void (added && input.focus())}
        />
        <select aria-label="Access to path {index + 1}" bind:value={row.writable}>
          <option value={true}>Read and write</option>
          <option value={false}>Read only</option>
        </select>
        <Button variant="quiet" icon={X} label="Remove path {index + 1}" onclick={() => plan.paths.splice(index, 1)} />
      </div>
    {/each}
    <div><Link onclick={add}>Add a folder or file</Link></div>
    <Checkbox bind:checked={plan.offline} hint="Then nothing it gets can leave this computer, and Assent asks less.">
      Cut off its network
    </Checkbox>
  {/if}
  {#if required}
    <p class="muted small">Your administrator requires the sandbox.</p>
  {:else}
    <Checkbox bind:checked={plan.unconfined} hint="Only for a server that needs more, such as Docker or a browser.">
      Run it unconfined
    </Checkbox>
  {/if}
</Disclosure>
