<script lang="ts">
  import Page from "../shell/Page.svelte";
  import GrantList from "./GrantList.svelte";
</script>

<Page title="Grants" about="What may go without asking, and what never may. Revoking holds from the next request.">
  <GrantList />
</Page>
