<script lang="ts">
  import { shell } from "../../lib/host";
  import TaskDialog from "../../shell/TaskDialog.svelte";

  const { url, onclose }: { url: URL; onclose: () => void } = $props();
</script>

<TaskDialog title="Open this link?" action="Open" run={() => shell("open_link", { url: url.href })} {onclose}>
  <p>
    {#if url.protocol === "mailto:"}It starts a message in your mail app.{:else}It leads to <strong>
        {url.host}
      </strong>.{/if}
    The model wrote this address, and whatever is in it goes there too.
  </p>
  <pre class="well" dir="ltr">{url.href}</pre>
</TaskDialog>
