import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['*/test/**/*.test.ts'],
    globalSetup: 'tools/build-program.ts',
    // A browser that draws in software needs the processor to itself.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    // Node loads the built package itself, as it does for users.
    server: { deps: { external: [/blockrig\/(dist|wasm)\//] } },
  },
});
