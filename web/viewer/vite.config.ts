import { defineConfig } from 'vite';

export default defineConfig({
  // The page works from any folder of any static host.
  base: './',
  build: {
    outDir: 'dist/page',
    chunkSizeWarningLimit: 1000,
    license: { fileName: 'licenses.md' },
    // For older browsers `light-dark()` is rewritten so that it follows only the system's theme.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
  },
  worker: { format: 'es' },
});
