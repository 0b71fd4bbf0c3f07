"""What Vue, Svelte and Astro share: a component is read as the script that its file amounts to."""
