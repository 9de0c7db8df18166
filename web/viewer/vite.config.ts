import { defineConfig } from 'vite';

export default defineConfig({
  // The page works from any folder of any static host.
  base: './',
  build: { outDir: 'dist/page', chunkSizeWarningLimit: 1000, license: { fileName: 'licenses.md' } },
  worker: { format: 'es' },
});
