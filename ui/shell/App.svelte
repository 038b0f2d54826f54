<script lang="ts"></script>

<main><h1>Assent</h1></main>
