<script lang="ts" module>
  interface Draft {
    /** The name of the class that is being changed. */
    replaces?: string;
    name: string;
    terms: string;
    patterns: string;
  }

  let draft: Draft | undefined = $state();
</script>

<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import Plus from "@lucide/svelte/icons/plus";
  import Trash from "@lucide/svelte/icons/trash-2";
  import Button from "../lib/Button.svelte";
  import ClassChip from "../lib/ClassChip.svelte";
  import { count, linesOf } from "../lib/format";
  import type { CustomClass } from "../lib/generated/host";
  import { visible } from "../lib/hidden";
  import TextField from "../lib/TextField.svelte";
  import Action from "../shell/Action.svelte";
  import Section from "../shell/Section.svelte";
  import TaskDialog from "../shell/TaskDialog.svelte";
  import type { UserSettings } from "./settings.svelte";

  const { settings, classes }: { settings: UserSettings; classes: CustomClass[] } = $props();
  let open: boolean = $state(false);
  let faults: { name?: string; terms?: string } = $state({});

  function edit(old?: CustomClass): void {
    if (!draft || draft.replaces !== old?.name) {
      const { name = "", terms = [], patterns = [] } = old ?? {};
      draft = { replaces: old?.name, name, terms: terms.join("\n"), patterns: patterns.join("\n") };
    }
    faults = {};
    open = true;
  }

  function valid({ replaces, name, terms, patterns }: Draft): boolean {
    faults = {};
    if (!name.trim()) faults.name = "Give it a name.";
    if (name.trim() !== replaces && classes.some((other) => other.name === name.trim()))
      faults.name = "You already have a class of this name.";
    if (!(terms + patterns).trim()) faults.terms = "Enter at least one term or pattern.";
    return !faults.name && !faults.terms;
  }

  async function save({ replaces, name, terms, patterns }: Draft): Promise<void> {
    const made: CustomClass = { name: name.trim(), terms: linesOf(terms), patterns: linesOf(patterns) };
    await settings.change(({ classes }) => ({
      classes: replaces ? classes.map((old) => (old.name === replaces ? made : old)) : [...classes, made],
    }));
    open = false;
    draft = undefined;
  }

  function remove(name: string): Promise<void> {
    return settings.change(({ classes }) => ({ classes: classes.filter((other) => other.name !== name) }));
  }
</script>

<Section
  title="Your own classes"
  about="Words and patterns that Assent should treat as sensitive, beside the built-in classes."
>
  {#snippet actions()}<Button small icon={Plus} onclick={() => edit()}>Add class</Button>{/snippet}
  <ul class="card rows">
    {#each classes as custom (custom.name)}
      <li class="row">
        <div class="cluster grow">
          <ClassChip name={custom.name} />
          <span class="muted small">
            {count(custom.terms.length, "term")}, {count(custom.patterns.length, "pattern")}
          </span>
        </div>
        <Button variant="quiet" small icon={Pencil} label="Edit {visible(custom.name)}" onclick={() => edit(custom)} />
        <Action
          variant="quiet"
          small
          icon={Trash}
          label="Remove {visible(custom.name)}"
          run={() => remove(custom.name)}
        />
      </li>
    {:else}
      <li class="row muted">None yet. A project’s code name or the shape of a customer number makes a good one.</li>
    {/each}
  </ul>
</Section>

{#if open && draft}
  {const typed = $derived(draft)}
  <TaskDialog
    title={typed.replaces ? `Edit ${typed.replaces}` : "Add a class"}
    action="Save"
    valid={() => valid(typed)}
    run={() => save(typed)}
    discard={() => (draft = undefined)}
    onclose={() => (open = false)}
  >
    <TextField label="Name" placeholder="customer" required error={faults.name} bind:value={typed.name} />
    <TextField
      label="Terms"
      note="one on each line"
      placeholder="Project Heron"
      rows={4}
      error={faults.terms}
      bind:value={typed.terms}
    />
    <TextField
      label="Patterns"
      note="regular expressions, one on each line"
      placeholder="CUST-\d+"
      rows={3}
      mono
      bind:value={typed.patterns}
    />
  </TaskDialog>
{/if}
