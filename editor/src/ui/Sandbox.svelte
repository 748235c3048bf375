<!-- @component Shows untrusted HTML with no access to the editor's origin or the network. -->
<script lang="ts">
  interface Props {
    title: string;
    html: string;
    /** Posted to the page once it has loaded, and again whenever it changes. */
    message?: unknown;
  }
  let { title, html, message }: Props = $props();
  let frame = $state<HTMLIFrameElement>();
  let loaded = $state(false);

  $effect(() => {
    if (loaded) frame?.contentWindow?.postMessage({ title, html, message: $state.snapshot(message) }, '*');
  });
</script>

<div>
  <iframe bind:this={frame} {title} src="/frame.html" sandbox="allow-scripts" onload={() => (loaded = true)}
  ></iframe>
</div>

<style>
  div {
    flex: 1 0 auto;
    height: 26rem;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    resize: vertical;
  }
  iframe {
    width: 100%;
    height: 100%;
    border: 0;
  }
</style>
