<!-- @component Shows that something is under way. Put words beside it. -->
<script lang="ts"></script>

<span aria-hidden="true"></span>

<style>
  span {
    display: inline-block;
    flex: none;
    width: 1.05em;
    height: 1.05em;
    border: 2px solid currentColor;
    border-right-color: transparent;
    border-radius: 50%;
    animation: turn 0.9s steps(12) infinite;
  }
  @keyframes turn {
    to {
      transform: rotate(1turn);
    }
  }
</style>
